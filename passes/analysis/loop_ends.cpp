#include "passes/analysis/loop_ends.h"

#include <algorithm>

#include "passes/analysis/effects.h"
#include "passes/analysis/induction.h"

namespace tic::passes {
using namespace ir;
namespace {

// As is the end of a row in `k < start[i + 1]`.
bool is_fixed(const Value* value, const Instruction& loop) {
  if (is_invariant(*value, loop.body())) return true;
  const Instruction* load = value->made_by(Op::load);
  return load != nullptr && is_invariant(*load->reference(), loop.body()) &&
         !Effects::writes_of(loop).may_change(accessed_place(*load));
}

}  // namespace

bool ends_by_count(const Instruction& loop) {
  return std::ranges::any_of(limits_of(loop), [&](const Limit& limit) {
    // A counter that must pass its bound wraps around one at the end of the type, as an unsigned 0 less 1 is.
    bool may_wrap = limit.stop == Limit::Stop::past && limit.is_unsigned && !limit.bound->is_constant();
    return limit.stop != Limit::Stop::exactly_at && !may_wrap && is_fixed(limit.bound, loop);
  });
}

}  // namespace tic::passes
