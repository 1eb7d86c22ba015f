#include <algorithm>
#include <unordered_set>

#include "ir/rewriter.h"
#include "passes/analysis/dependence.h"
#include "passes/optimize/optimize.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool demote(Function& function, bool (*is_wanted)(const Instruction&)) {
  std::unordered_set<const Instruction*> contended;
  Ranges ranges;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for)) {
    // Only writes matter: a load that races with an update may see either value anyway.
    Effects written = Effects::writes_of(*loop);
    Iterations iterations(ranges, *loop);
    walk(loop->body(), [&](const Instruction& instruction) {
      if (!is_place_access(instruction) || !is_atomic_access(instruction)) return;
      Use update = Use::of(instruction);
      auto stays_apart = [&](const Use& other) { return iterations.between(update, other).is_distinct(); };
      // A deactivation that could meet the update would be a race, which has no derivative anyway.
      if ((written.writes_anything && instruction.enclosing(Op::differentiate) == nullptr) ||
          !std::ranges::all_of(written.uses[storage_key(*update.place.storage())], stays_apart))
        contended.insert(&instruction);
    });
  }
  return expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    if (!is_place_access(instruction) || !is_atomic_access(instruction) || contended.contains(&instruction) ||
        !is_wanted(instruction))
      return false;
    make_plain(rewriter, instruction);
    return true;
  });
}

}  // namespace

bool demote_atomics(Function& function) {
  return demote(function, [](const Instruction&) { return true; });
}

bool demote_wide_atomics(Function& function) {
  return demote(function, [](const Instruction& atomic) { return atomic.result()->type.bits() == 64; });
}

bool demote_differentiated_atomics(Function& function) {
  return demote(function,
                [](const Instruction& atomic) { return atomic.enclosing(Op::differentiate) != nullptr; });
}

}  // namespace tic::passes
