#include <bit>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// Halves the number of shares in each round.
Value* combine_by_halves(Builder& b, Op op, Value* share, Value* exchange) {
  Type type = share->type;
  auto size = static_cast<uint32_t>(b.function.group_size);
  Word invocation(b, b.make(Op::local_id, i32, {}));
  b.write(exchange, invocation, 0, share);
  b.loop({b.word(std::bit_ceil(size) / 2)}, [&](const Values& arguments) {
    Word half(b, arguments[0]);
    b.emit(Op::barrier, {}, {0});
    b.break_if(half == 0);
    b.when(invocation < (std::has_single_bit(size) ? half : min(half, size - half)), [&] {
      Value* mine = b.read(type, exchange, invocation, 0);
      b.write(exchange, invocation, 0, b.apply(op, mine, b.read(type, exchange, invocation + half, 0)));
    });
    return Values{half >> 1};
  });
  Value* total = b.read(type, exchange, b.word(0), 0);
  b.emit(Op::barrier, {}, {0});
  return total;
}

// An API's own sum may start from 0, and so lose the sign of a sum of -0s. Any sum of negative terms has it.
Value* subgroup_total(Builder& b, Op op, Value* share) {
  auto total = [&](Op each, Value* value) {
    return b.make(Op::subgroup_total, value->type, {value}, {static_cast<int64_t>(each)});
  };
  if (op != Op::fadd || share->type != f32 || b.mode == FloatMode::fast) return total(op, share);
  Word sign = Word(b, total(Op::and_, b.bitcast(share, i32))) & INT32_MIN;
  return b.bitcast(sign | b.bitcast(total(op, share), i32), f32);
}

// Only each subgroup's total passes through memory.
Value* combine_by_subgroups(Builder& b, Op op, Value* share, Value* exchange) {
  Type type = share->type;
  Value* partial = subgroup_total(b, op, share);
  b.when(Word(b, b.make(Op::subgroup_lane, i32, {})) == 0,
         [&] { b.write(exchange, b.make(Op::subgroup_id, i32, {}), 0, partial); });
  b.emit(Op::barrier, {}, {0});
  Values total = b.fold_range(b.word(0), b.make(Op::subgroup_count, i32, {}), {b.identity(op, type)},
                              [&](Value* subgroup, const Values& so_far) {
                                return Values{b.apply(op, so_far[0], b.read(type, exchange, subgroup, 0))};
                              });
  b.emit(Op::barrier, {}, {0});
  return total[0];
}

// A total ends with a barrier, which may make the next one needless.
bool repeats_barrier(const Region& so_far, const Instruction& barrier) {
  auto latest = std::find_if(so_far.body.rbegin(), so_far.body.rend(),
                             [](const Instruction* each) { return !each->has_any(pure); });
  return !barrier.orders_buffers() && latest != so_far.body.rend() && (*latest)->op == Op::barrier;
}

}  // namespace

bool expand_group_totals(Function& function) {
  if (!contains_op(function.body, Op::group_total)) return false;
  int64_t widest = 0;
  for (const Instruction* total : find_all(function.body, Op::group_total))
    widest = std::max<int64_t>(widest, total->result()->type.bytes());
  Builder start(function);
  Value* exchange = nullptr;
  prepend(start, [&] { exchange = start.make(Op::shared, ref, {}, {widest * function.group_size}); });
  return expand_each(function, [&](Rewriter& b, Instruction& total) {
    if (total.op == Op::barrier) return repeats_barrier(*b.region, total);
    if (total.op != Op::group_total) return false;
    bool has_subgroups =
        function.may_use(subgroups) && total.result()->type.bits() <= function.module.target.subgroup_bits;
    b.replace(total, {(has_subgroups ? combine_by_subgroups : combine_by_halves)(b, total.combiner(),
                                                                                 total.operand(), exchange)});
    return true;
  });
}

}  // namespace tic::passes
