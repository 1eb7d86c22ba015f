#include "ir/clone.h"
#include "passes/gpu/gpu.h"
#include "passes/lower/groups.h"
#include "passes/lower/sums.h"

namespace tic::passes {
using namespace ir;
namespace {

// What Vulkan and OpenGL guarantee.
constexpr int group_size = 128;
constexpr int64_t max_groups = 65535;
// One invocation combines the groups' shares of a reduction, so there are fewer.
constexpr int64_t max_reducing_groups = 1024;

class Grid {
 public:
  Grid(Rewriter& rewriter, const Instruction& loop)
      : b(rewriter), loop(loop), extents(axis_extents(b, loop)) {}

  void build() {
    int64_t group_limit = loop.results.empty() ? max_groups : max_reducing_groups,
            limit = group_limit * group_size;
    Value* groups = b.apply(Op::udiv, b.apply(Op::add, iterations_up_to(limit), group_size - 1), group_size);
    divide_among_groups(b, loop, {groups, group_limit, group_size}, [&](Value* group, Value* invocation) {
      Values digits = digits_of(b.apply(Op::add, b.apply(Op::mul, group, group_size), invocation));
      Values shares = b.branch(
          b.apply(Op::ult, digits[0], extents[0]),
          [&] {
            return always_fits(limit) ? run(digits)
                                      : stride_from(digits, b.apply(Op::mul, groups, group_size));
          },
          [&] { return reduction_identities(b, loop); });
      Value* exchange = shares.empty() ? nullptr : b.make(Op::shared, ref, {}, {8 * group_size});
      for (size_t k = 0; k < shares.size(); ++k)
        shares[k] = shares[k]->type.bits() <= b.function.module.settings.subgroup_bits
                        ? combine_by_subgroups(loop.immediate_op(k), shares[k], exchange)
                        : combine_in_group(loop.immediate_op(k), shares[k], exchange, invocation);
      return shares;
    });
  }

 private:
  Value* iterations_up_to(int64_t limit) {
    Value* count = b.apply(Op::umin, extents[0], limit);
    for (Value* extent : tail(extents, 1)) {
      Value* room = b.apply(Op::udiv, b.word(limit), b.apply(Op::umax, extent, 1));
      Value* overflows = b.apply(Op::ult, room, count);
      count = b.select(overflows, b.word(limit), b.apply(Op::mul, count, extent));
    }
    return count;
  }

  bool always_fits(int64_t limit) const {
    uint64_t count = 1;
    for (const Value* extent : extents) {
      count *= extent->bits;
      if (!extent->is_constant() || std::cmp_greater(count, limit)) return false;
    }
    return true;
  }

  // A row-major position's offset on each axis; the first is not wrapped.
  Values digits_of(Value* position) {
    Values digits(extents.size());
    for (size_t axis = extents.size(); axis-- > 1;) {
      digits[axis] = b.apply(Op::urem, position, extents[axis]);
      position = b.apply(Op::udiv, position, extents[axis]);
    }
    digits[0] = position;
    return digits;
  }

  Values run(Values digits) {
    for (size_t axis = 0; axis < digits.size(); ++axis)
      digits[axis] = b.apply(Op::add, digits[axis], loop.operands[axis]);
    return Cloner(b).splice(loop.regions[0], digits);
  }

  // Adds the stride digit by digit; a carry out of the first axis is the end.
  Values stride_from(const Values& start, Value* stride) {
    Values steps = digits_of(stride);
    size_t rank = start.size();
    RunningTotals running(b, loop);
    return b.loop(joined(start, running.start()), [&](const Values& arguments) {
      Values digits(arguments.begin(), arguments.begin() + rank);
      Values totals = running.add(tail(arguments, rank), run(digits));
      Value* carry = b.truth(false);
      for (size_t axis = rank; axis-- > 0;) {
        Value* step = b.apply(Op::add, steps[axis], b.resize(carry, i32, false));
        Value* room = b.apply(Op::sub, extents[axis], digits[axis]);
        carry = b.apply(Op::ule, room, step);
        Value* wrapped = b.apply(Op::sub, step, room);
        digits[axis] = b.select(carry, wrapped, b.apply(Op::add, digits[axis], step));
      }
      b.break_if(carry, running.totals(totals));
      return joined(digits, totals);
    });
  }

  // Halves the number of shares in each round. Invocation 0 ends up with the group's.
  Value* combine_in_group(Op op, Value* share, Value* exchange, Value* invocation) {
    return b.loop({share, b.word(group_size / 2)}, [&](const Values& arguments) {
      Value *mine = arguments[0], *half = arguments[1];
      b.break_if(b.apply(Op::eq, half, 0), {mine});
      b.write(exchange, invocation, 0, mine);
      b.emit(Op::barrier, {});
      Value* theirs = b.read(mine->type, exchange, b.apply(Op::xor_, invocation, half), 0);
      b.emit(Op::barrier, {});
      Value* combined = b.apply(op, mine, theirs);
      return Values{combined, b.apply(Op::lshr, half, 1)};
    })[0];
  }

  // Only each subgroup's total passes through memory.
  Value* combine_by_subgroups(Op op, Value* share, Value* exchange) {
    Type type = share->type;
    Value* partial = b.make(Op::subgroup_total, type, {share}, {static_cast<int64_t>(op)});
    b.when(b.apply(Op::eq, b.make(Op::subgroup_lane, i32, {}), 0),
           [&] { b.write(exchange, b.make(Op::subgroup_id, i32, {}), 0, partial); });
    b.emit(Op::barrier, {});
    Values total = b.fold_range(b.word(0), b.make(Op::subgroup_count, i32, {}), {b.identity(op, type)},
                                [&](Value* subgroup, const Values& so_far) {
                                  return Values{b.apply(op, so_far[0], b.read(type, exchange, subgroup, 0))};
                                });
    b.emit(Op::barrier, {});
    return total[0];
  }

  Rewriter& b;
  const Instruction& loop;
  Values extents;
};

}  // namespace

bool form_grids(Function& function) {
  return expand_each(function, [](Rewriter& rewriter, Instruction& instruction) {
    if (instruction.op == Op::parallel_for) Grid(rewriter, instruction).build();
    return instruction.op == Op::parallel_for;
  });
}

}  // namespace tic::passes
