#pragma once

#include <unordered_set>

#include "passes/analysis/ranges.h"

namespace tic::passes {

// The atomic accesses whose scalar another iteration of this parallel loop may write, in program order.
std::vector<ir::Instruction*> contended_in(const ir::Instruction& loop, Ranges& ranges);
// Those of any parallel loop.
std::unordered_set<const ir::Instruction*> contended_atomics(const ir::Function& function);

}  // namespace tic::passes
