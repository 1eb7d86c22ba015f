#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/grids/costs.h"
#include "passes/gpu/grids/group_tables.h"
#include "passes/gpu/grids/slices.h"
#include "passes/gpu/groups/invocations.h"
#include "passes/gpu/plans/plan_analysis.h"
#include "passes/support/groups.h"
#include "passes/support/sums.h"

namespace tic::passes {
using namespace ir;
namespace {

// What Vulkan and OpenGL guarantee.
constexpr int64_t max_groups = 65535;
// Each group of a reduction leaves a share, so there are only enough to fill a large GPU.
constexpr int64_t max_reducing_groups = 2048;
// One invocation adds so many as quickly as a group does.
constexpr uint64_t max_serial_shares = 32;

// Divides numbers below `max_groups` by way of a reciprocal, which the host can compute.
class GroupDivisor {
 public:
  GroupDivisor(Builder& b, Value* divisor)
      : divisor(divisor), reciprocal(b, compute(b, Op::udiv, b.word(UINT32_MAX), divisor)) {}

  // The quotient and the remainder.
  std::pair<Value*, Value*> divide(Word number) const {
    Word next = number + 1;
    Word quotient = divisor->is_constant()
                        ? number / divisor
                        : (next * (reciprocal >> 16) + (next * (reciprocal & 0xffff) >> 16)) >> 16;
    return {quotient, number - quotient * divisor};
  }

 private:
  Value* divisor;
  Word reciprocal;
};

class Grid {
 public:
  // With `own_size`, the loop has had groups, and its last axis is their invocations.
  Grid(Rewriter& rewriter, const Instruction& loop, GroupTables& tables, std::optional<int> own_size)
      : group_size(own_size.value_or(grid_group_size)),
        has_groups(own_size.has_value()),
        b(rewriter),
        loop(loop),
        body(loop.body()),
        tables(tables),
        running(b, loop),
        whole{ParallelLoop(loop).lows(), axis_extents(b, loop), b.truth(true)},
        invocations((loop.results.empty() ? max_groups : max_reducing_groups) * group_size) {
    if (!tables.empty())
      invocations = std::min(invocations, max_scattering_groups(b.function.module) * group_size);
    for (const Instruction* copy : find_all(body, Op::own_copy))
      invocations = std::min(invocations, copy->copies());
    rows_are_groups =
        whole.extents.size() > 1 && whole.extents.back()->is(group_size) && invocations % group_size == 0;
  }

  void build(const TripCounts::Inputs& on_host) {
    if (std::ranges::all_of(loop.operands, on_host)) room = room_in_slice(on_host);
    Box largest = room != nullptr ? largest_slice() : whole;
    is_sliced = largest.extents != whole.extents;
    // A slice that one round of invocations is sure to cover needs no loop.
    Value* most = room != nullptr ? iterations_in(largest) : nullptr;
    for (const Value* bound : {room, most})
      strides &= bound == nullptr || !bound->is_constant() || bound->signed_bits() > invocations;
    int64_t group_limit = (invocations + group_size - 1) / group_size;
    GroupValues kept(b, is_sliced ? running.start() : loop.results, group_limit);
    if (is_sliced)
      for_each_slice(b, whole, largest.extents, [&](const Box& slice) { dispatch(slice, kept); });
    else
      dispatch(whole, kept);
    if (loop.results.empty()) return;
    Value* shares = min(groups_for(largest), group_limit);
    bool are_few = std::cmp_less_equal(group_limit, max_serial_shares) ||
                   (most != nullptr && most->is_constant() && most->bits <= max_serial_shares * group_size);
    are_few ? combine_shares(b, loop, kept, shares) : combine_in_one_group(kept, shares);
  }

 private:
  Word word(Value* value) const { return {b, value}; }

  // How many iterations one dispatch may have.
  Value* room_in_slice(const TripCounts::Inputs& on_host) {
    auto apply = [&](Op op, Value* left, int64_t right) { return compute(b, op, left, b.word(right)); };
    auto share_of = [&](int64_t total, Value* cost) {
      return compute(b, Op::udiv, b.word(total), apply(Op::add, cost, 1));
    };
    const TargetTraits& target = b.function.module.target;
    Costs costs(b, on_host);
    // Where dispatches may be as large as they get, a further one costs less than a loop in each invocation.
    Value* rounds = b.word(invocations == max_groups * group_size ? 1 : max_count / invocations);
    if (target.max_trips != 0 && !rounds->is(1))
      rounds =
          compute(b, Op::umin, rounds, apply(Op::umax, share_of(target.max_trips, costs.trips(body)), 1));
    Value* groups =
        apply(Op::umax, share_of(target.dispatch_work / group_size, costs.work(body)), target.min_groups);
    Value* affordable = apply(Op::mul, apply(Op::umin, groups, max_count / group_size), group_size);
    Value* reachable = apply(Op::mul, rounds, invocations);
    if (reachable->is_constant() && reachable->signed_bits() <= invocations) strides = false;
    return compute(b, Op::umin, affordable, reachable);
  }

  Box largest_slice() {
    if (!rows_are_groups) return first_slice(b, whole, room);
    Box rows = whole;
    rows.extents.pop_back();
    rows = first_slice(b, rows, compute(b, Op::udiv, room, b.word(group_size)));
    rows.extents.push_back(whole.extents.back());
    return rows;
  }

  Value* iterations_in(const Box& slice) {
    Value* count = slice.extents[0];
    for (Value* extent : tail(slice.extents, 1)) count = compute(b, Op::mul, count, extent);
    return count;
  }

  // For a count from device data, which may be of any size.
  Word iterations_up_to(const Values& extents, int64_t limit) {
    Word count = min(word(extents[0]), limit);
    for (Value* extent : tail(extents, 1)) {
      Truth overflows = limit / max(word(extent), 1) < count;
      count = select(overflows, limit, count * extent);
    }
    return count;
  }

  Word groups_for(const Box& box) {
    Word busy = room != nullptr ? min(word(iterations_in(box)), invocations)
                                : iterations_up_to(box.extents, invocations);
    return (busy + (group_size - 1)) / group_size;
  }

  void dispatch(const Box& box, const GroupValues& kept) {
    Values steps = strides ? digits_of(box, b.word(invocations)) : Values();
    std::vector<GroupDivisor> divisors;
    for (size_t axis = 1; rows_are_groups && axis + 1 < box.extents.size(); ++axis)
      divisors.emplace_back(b, box.extents[axis]);
    Value* count = room != nullptr ? iterations_in(box) : nullptr;
    bool fills_groups =
        rows_are_groups || (count != nullptr && count->is_constant() && count->bits % group_size == 0);
    for_groups(b, groups_for(box), group_size, [&](Value* group, Value* invocation) {
      Word position = word(group) * group_size + invocation;
      Values digits =
          rows_are_groups ? joined(digits_of_group(divisors, group), {invocation}) : digits_of(box, position);
      Truth has_work = fills_groups ? Truth(b, b.truth(true)) : word(digits[0]) < box.extents[0];
      if (invocations % group_size != 0) has_work = has_work & (position < invocations);
      tables.clear(b, invocation);
      Values shares = b.branch(
          has_work,
          [&] { return strides ? stride_from(box, digits, position, steps) : run(box, digits, position); },
          [&] { return reduction_identities(b, loop); });
      tables.flush(b, invocation);
      if (shares.empty()) return;
      if (!has_groups) shares = group_totals(shares);
      b.when(word(invocation) == 0, [&] {
        kept.store(group, is_sliced ? running.add(earlier_totals(box, kept, group), shares) : shares);
      });
    });
  }

  // The first slice is the largest, so it starts the totals of every group.
  Values earlier_totals(const Box& slice, const GroupValues& kept, Value* group) {
    return b.branch(slice.is_first, [&] { return running.start(); }, [&] { return kept.load(group); });
  }

  // A row-major position's offset on each axis; the first is not wrapped.
  Values digits_of(const Box& box, Value* position) {
    Values digits(box.extents.size());
    for (size_t axis = digits.size(); axis-- > 1;) {
      digits[axis] = word(position) % box.extents[axis];
      position = word(position) / box.extents[axis];
    }
    digits[0] = position;
    return digits;
  }

  Values digits_of_group(const std::vector<GroupDivisor>& divisors, Value* group) {
    Values digits(divisors.size() + 1);
    for (size_t axis = divisors.size(); axis > 0; --axis)
      std::tie(group, digits[axis]) = divisors[axis - 1].divide(word(group));
    digits[0] = group;
    return digits;
  }

  // `own` tells the invocation from all others of its dispatch.
  Values run(const Box& box, Values digits, Value* own) {
    for (size_t axis = 0; axis < digits.size(); ++axis) digits[axis] = word(digits[axis]) + box.lows[axis];
    Cloner cloner(b);
    cloner.bind(body.arguments, digits);
    tables.bind(cloner);
    for (const Instruction* instruction : body.body) {
      if (instruction->op == Op::own_copy)
        cloner.bind(instruction->result(), own);
      else if (instruction->op != Op::shared || has_groups)
        cloner.clone(*instruction);
    }
    // The next group takes over its memory.
    if (has_groups && strides && contains_op(body, Op::shared)) b.emit(Op::barrier, {}, {0});
    return cloner(body.yields);
  }

  // Adds the stride digit by digit. Where the count may not fit a word, a carry out of the first axis is the
  // end. Otherwise the position tells, against a bound that shows how few the trips are.
  Values stride_from(const Box& box, const Values& start, Value* first, const Values& steps) {
    size_t rank = start.size();
    Value* end = nullptr;
    if (room != nullptr)
      end = min(word(iterations_in(box)), room->is_constant() ? room->signed_bits() : max_count);
    return b.loop(joined(joined({first}, start), running.start()), [&](const Values& arguments) {
      Values digits(arguments.begin() + 1, arguments.begin() + 1 + rank);
      if (rank == 1) digits[0] = arguments[0];
      Values totals = running.add(tail(arguments, 1 + rank), run(box, digits, first));
      Truth carry(b, b.truth(false));
      for (size_t axis = rank; axis-- > 0;) {
        Word step = steps[axis] + one_if(carry);
        Word left = word(box.extents[axis]) - digits[axis];
        carry = left <= step;
        Word moved = digits[axis] + step;
        digits[axis] = axis == 0 ? moved : select(carry, step - left, moved);
      }
      Word next = word(arguments[0]) + invocations;
      b.break_if(end != nullptr ? end <= next : carry, running.totals(totals));
      return joined(joined({next}, digits), totals);
    });
  }

  void combine_in_one_group(const GroupValues& kept, Value* count) {
    GroupValues totals(b, loop.results, 1);
    for_groups(b, b.word(1), group_size, [&](Value*, Value* invocation) {
      Values own = b.loop(joined({invocation}, reduction_identities(b, loop)), [&](const Values& state) {
        b.break_if(word(state[0]) >= count, tail(state, 1));
        Values so_far = combine_reductions(b, loop, tail(state, 1), kept.load(state[0]));
        return joined({word(state[0]) + group_size}, so_far);
      });
      Values all = group_totals(own);
      b.when(word(invocation) == 0, [&] { totals.store(b.word(0), all); });
    });
    b.replace(loop, totals.load(b.word(0)));
  }

  Values group_totals(Values shares) {
    for (size_t k = 0; k < shares.size(); ++k)
      shares[k] = b.make(Op::group_total, shares[k]->type, {shares[k]}, {loop.immediates[k]});
    return shares;
  }

  int group_size;
  bool has_groups;
  Rewriter& b;
  const Instruction& loop;
  const Region& body;
  GroupTables& tables;
  RunningTotals running;
  Box whole;
  int64_t invocations;    // the most in one dispatch
  Value* room = nullptr;  // for iterations in one dispatch, unless only the device knows their count
  bool is_sliced = false, strides = true;
  bool rows_are_groups = false;  // the last axis is the invocation
};

}  // namespace

bool form_grids(Function& function) {
  if (!contains_op(function.body, Op::parallel_for)) return false;
  PlanAnalysis analysis(function);
  size_t analysed = function.value_count();
  std::vector<bool> used = used_values(function);
  Ranges ranges;
  std::map<const Instruction*, GroupTables> tables;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for))
    tables.try_emplace(loop, *loop, function.module, ranges, used);
  std::map<const Instruction*, std::optional<int>> group_sizes;
  for (Instruction* loop : find_all(function.body, Op::parallel_for))
    if (ParallelLoop(*loop).has_groups()) group_sizes[loop] = spread_over_invocations(function, *loop);
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    if (loop.op != Op::parallel_for) return false;
    tables.at(&loop).redirect(function, loop.body());
    Grid(rewriter, loop, tables.at(&loop), group_sizes[&loop]).build([&](Value* value) {
      // A newer value is the total of an earlier loop.
      bool is_on_host = value->is_constant() ||
                        (value->id < analysed && !loop.body().defines(*value) && analysis.is_on_host(value));
      return is_on_host ? value : nullptr;
    });
    return true;
  });
}

}  // namespace tic::passes
