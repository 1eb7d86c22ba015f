#include <algorithm>
#include <unordered_set>

#include "ir/rewriter.h"
#include "passes/analysis/iterations.h"
#include "passes/lower/support.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

bool demote(Function& function, bool (*is_wanted)(const Instruction&)) {
  std::unordered_set<const Instruction*> contended;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for)) {
    // Only writes matter: a load that races with an update may see either value anyway.
    Writes written(*loop);
    walk(loop->regions[0], [&](const Instruction& instruction) {
      if (!is_place_access(instruction) || !is_atomic_access(instruction)) return;
      Place place = accessed_place(instruction);
      auto stays_apart = [&](const Place& other) {
        return !may_share_scalar(place, other) || keep_apart(place, other, *loop);
      };
      // A deactivation that could meet the update would be a race, which has no derivative anyway.
      if ((written.anything && instruction.enclosing(Op::differentiate) == nullptr) ||
          !std::ranges::all_of(written.places[storage_key(*place.storage())], stays_apart))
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
