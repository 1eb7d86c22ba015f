#include "passes/analysis/contention.h"

#include <algorithm>

#include "passes/analysis/dependence.h"

namespace tic::passes {
using namespace ir;

std::vector<Instruction*> contended_in(const Instruction& loop, Ranges& ranges) {
  std::vector<Instruction*> contended;
  // Only writes matter: a load that races with an update may see either value anyway.
  Effects written = Effects::writes_of(loop);
  Iterations iterations(ranges, loop);
  walk(loop.body(), [&](Instruction& instruction) {
    if (!is_place_access(instruction) || !is_atomic_access(instruction)) return;
    Use update = Use::of(instruction);
    auto stays_apart = [&](const Use& other) { return iterations.between(update, other).is_distinct(); };
    // A deactivation that could meet the update would be a race, which has no derivative anyway.
    if ((written.writes_anything && instruction.enclosing(Op::differentiate) == nullptr) ||
        !std::ranges::all_of(written.uses[storage_key(*update.place.storage())], stays_apart))
      contended.push_back(&instruction);
  });
  return contended;
}

std::unordered_set<const Instruction*> contended_atomics(const Function& function) {
  std::unordered_set<const Instruction*> contended;
  Ranges ranges;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for))
    for (const Instruction* atomic : contended_in(*loop, ranges)) contended.insert(atomic);
  return contended;
}

}  // namespace tic::passes
