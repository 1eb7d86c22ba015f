#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// Halves the number of shares in each round.
Value* combine_by_halves(Builder& b, Op op, Value* share, Value* exchange) {
  Word invocation(b, b.make(Op::local_id, i32, {}));
  return b.loop({share, b.word(grid_group_size / 2)}, [&](const Values& arguments) {
    Value* mine = arguments[0];
    Word half(b, arguments[1]);
    b.break_if(half == 0, {mine});
    b.write(exchange, invocation, 0, mine);
    b.emit(Op::barrier, {});
    Value* theirs = b.read(mine->type, exchange, invocation ^ half, 0);
    b.emit(Op::barrier, {});
    Value* combined = b.apply(op, mine, theirs);
    return Values{combined, half >> 1};
  })[0];
}

// Only each subgroup's total passes through memory.
Value* combine_by_subgroups(Builder& b, Op op, Value* share, Value* exchange) {
  Type type = share->type;
  Value* partial = b.make(Op::subgroup_total, type, {share}, {static_cast<int64_t>(op)});
  b.when(Word(b, b.make(Op::subgroup_lane, i32, {})) == 0,
         [&] { b.write(exchange, b.make(Op::subgroup_id, i32, {}), 0, partial); });
  b.emit(Op::barrier, {});
  Values total = b.fold_range(b.word(0), b.make(Op::subgroup_count, i32, {}), {b.identity(op, type)},
                              [&](Value* subgroup, const Values& so_far) {
                                return Values{b.apply(op, so_far[0], b.read(type, exchange, subgroup, 0))};
                              });
  b.emit(Op::barrier, {});
  return total[0];
}

}  // namespace

bool expand_group_totals(Function& function) {
  if (!contains_op(function.body, Op::group_total)) return false;
  Builder start(function);
  Value* exchange = nullptr;
  prepend(start, [&] { exchange = start.make(Op::shared, ref, {}, {8 * grid_group_size}); });
  return expand_each(function, [&](Rewriter& b, Instruction& total) {
    if (total.op != Op::group_total) return false;
    bool has_subgroups =
        function.may_use(subgroups) && total.result()->type.bits() <= function.module.target.subgroup_bits;
    b.replace(total, {(has_subgroups ? combine_by_subgroups : combine_by_halves)(b, total.combiner(),
                                                                                 total.operand(), exchange)});
    return true;
  });
}

}  // namespace tic::passes
