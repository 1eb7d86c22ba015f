#include "passes/gpu/groups/invocations.h"

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/support/groups.h"
#include "passes/support/sums.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

void share_locals(Instruction& loop, int size, const TargetTraits& target) {
  // A driver may pad each variable to this.
  constexpr int64_t alignment = 16;
  int64_t bytes = 0;
  for (const Instruction* inner : find_all(loop.body(), Op::parallel_for))
    for (const Value* total : inner->results)
      bytes = std::max<int64_t>(bytes, int64_t{total->type.bytes()} * size);
  const Instruction* largest = &loop;
  for (Instruction* local : find_all(loop.body(), Op::local)) {
    if (local->enclosing(Op::parallel_for) != &loop) continue;
    local->op = Op::shared;
    bytes += round_up(local->bytes(), alignment);
    if (largest == &loop || local->bytes() > largest->bytes()) largest = local;
  }
  if (bytes > target.shared_bytes)
    throw SourceError(largest->location ? largest->location : loop.location,
                      "the locals of this group need " + std::to_string(bytes) +
                          " bytes of shared memory, with room for its reductions, and this target has " +
                          std::to_string(target.shared_bytes) +
                          "; use smaller tiles, or keep the data in a field");
}

class Spreader : public Rewriter {
 public:
  Spreader(Function& function, int size) : Rewriter(function), size(size) {}

  void spread_in(Region& body) { rewrite(body); }

 private:
  void visit(Instruction& instruction) override {
    if (instruction.op == Op::in_groups) return;
    if (instruction.op != Op::parallel_for) return keep(instruction);
    Values totals = own_shares(instruction);
    for (size_t k = 0; k < totals.size(); ++k)
      totals[k] = make(Op::group_total, totals[k]->type, {totals[k]}, {instruction.immediates[k]});
    replace(instruction, totals);
  }

  // A row-major position's offset on each axis; the first is not wrapped.
  Values digits_of(const Values& extents, Word position) {
    Values digits(extents.size());
    for (size_t axis = digits.size(); axis-- > 1; position = position / extents[axis])
      digits[axis] = position % extents[axis];
    digits[0] = position;
    return digits;
  }

  Values iterate(const Instruction& loop, Values digits) {
    for (size_t axis = 0; axis < digits.size(); ++axis)
      digits[axis] = Word(*this, digits[axis]) + ParallelLoop(loop).low(axis);
    return Cloner(*this).splice(loop.body(), digits);
  }

  Values own_shares(const Instruction& loop) {
    Values extents = axis_extents(*this, loop);
    Word invocation(*this, make(Op::local_id, i32, {}));
    int64_t count = 1;
    for (const Value* extent : extents)
      count = std::min<int64_t>(
          count * (extent->is_constant() ? static_cast<int64_t>(extent->bits) : INT32_MAX), INT32_MAX);
    if (count == INT32_MAX) return stride_through(loop, extents, invocation);
    auto run_round = [&](Word position) {
      auto run = [&] { return iterate(loop, digits_of(extents, position)); };
      return count % size == 0
                 ? run()
                 : branch(position < count, run, [&] { return reduction_identities(*this, loop); });
    };
    if (count > 0 && count <= size) return run_round(invocation);
    RunningTotals running(*this, loop);
    return running.totals(fold_range(word(0), word(round_up(count, size) / size), running.start(),
                                     [&](Value* round, const Values& so_far) {
                                       return running.add(so_far,
                                                          run_round(Word(*this, round) * size + invocation));
                                     }));
  }

  // Adds the group's size digit by digit, since the count may not fit a word.
  Values stride_through(const Instruction& inner, Values extents, Word invocation) {
    size_t rank = extents.size();
    for (Value* extent : tail(extents, 1))
      extents[0] = ir::select(Word(*this, extent) == 0, 0, Word(*this, extents[0]));
    Values steps = digits_of(extents, Word(*this, word(size)));
    RunningTotals running(*this, inner);
    return loop(joined(digits_of(extents, invocation), running.start()), [&](const Values& state) {
      Values digits(state.begin(), state.begin() + rank);
      break_if(Word(*this, digits[0]) >= extents[0], running.totals(tail(state, rank)));
      Values totals = running.add(tail(state, rank), iterate(inner, digits));
      Truth carry(*this, truth(false));
      for (size_t axis = rank; axis-- > 1;) {
        Word moved = digits[axis] + (steps[axis] + one_if(carry));
        carry = moved >= extents[axis];
        digits[axis] = ir::select(carry, moved - extents[axis], moved);
      }
      digits[0] = digits[0] + (steps[0] + one_if(carry));
      return joined(digits, totals);
    });
  }

  int size;
};

}  // namespace

int spread_over_invocations(Function& function, Instruction& loop) {
  auto size = static_cast<int>(find_all(loop.body(), Op::in_groups)[0]->values()[0]->bits);
  share_locals(loop, size, function.module.target);
  Spreader(function, size).spread_in(loop.body());
  loop.operands = joined(joined(ParallelLoop(loop).lows(), {function.constant(i32, 0)}),
                         joined(ParallelLoop(loop).highs(), {function.constant(i32, size)}));
  function.add_argument(loop.body(), i32);
  return size;
}

}  // namespace tic::passes
