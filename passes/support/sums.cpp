#include "passes/support/sums.h"

#include <cmath>

#include "ir/arithmetic.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_compensated(const Instruction& loop, size_t result) {
  return ParallelLoop(loop).combiner(result) == Op::fadd && loop.mode != FloatMode::fast;
}

}  // namespace

CompensatedSum add_compensated(Builder& b, CompensatedSum sum, Value* term) {
  FloatMode outer = std::exchange(b.mode, FloatMode::precise);
  Real wanted = Real(b, term) - sum.excess;
  Real total = sum.total + wanted;
  Real excess = (total - sum.total) - wanted;
  // Beside an infinite total the excess is NaN, which would spread to it.
  Truth is_finite = excess.abs() < INFINITY;
  b.mode = outer;
  return {total, select(is_finite, excess, 0)};
}

bool has_compensated_sum(const Instruction& loop) {
  for (size_t k = 0; k < loop.results.size(); ++k)
    if (is_compensated(loop, k)) return true;
  return false;
}

// The totals come first, and then the excess of each compensated one.
Values RunningTotals::start() const {
  Values state = reduction_identities(b, loop);
  for (size_t k = 0; k < loop.results.size(); ++k)
    if (is_compensated(loop, k)) state.push_back(b.real(state[k]->type, 0));
  return state;
}

Values RunningTotals::add(Values state, const Values& shares) const {
  for (size_t k = 0, excess = shares.size(); k < shares.size(); ++k) {
    if (is_compensated(loop, k)) {
      CompensatedSum sum = add_compensated(b, {state[k], state[excess]}, shares[k]);
      state[k] = sum.total;
      state[excess++] = sum.excess;
    } else {
      state[k] = b.apply(ParallelLoop(loop).combiner(k), state[k], shares[k]);
    }
  }
  return state;
}

Values RunningTotals::totals(Values state) const {
  state.resize(loop.results.size());
  return state;
}

}  // namespace tic::passes
