#include "ir/rewriter.h"
#include "passes/analysis/contention.h"
#include "passes/analysis/place.h"
#include "passes/optimize/optimize.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool demote(Function& function, bool (*is_wanted)(const Instruction&)) {
  std::unordered_set<const Instruction*> contended = contended_atomics(function);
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
