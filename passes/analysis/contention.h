#pragma once

#include <unordered_set>

#include "ir/ir.h"

namespace tic::passes {

// The atomic accesses whose scalar another iteration of a parallel loop may write.
std::unordered_set<const ir::Instruction*> contended_atomics(const ir::Function& function);

}  // namespace tic::passes
