// Automatic differentiation. It runs at the field stage, so every target gets it from ordinary IR.
#pragma once

#include "passes/pass.h"
#include "passes/support/companions.h"

namespace tic::passes {

inline bool has_derivatives(const ir::Instruction& root) { return mode_of(root) <= Differentiation::forward; }

using ir::Companion;

// Replaces every `differentiate`, `derive` and `pair_arrays` by ordinary code.
bool differentiate(ir::Module& module);
TIC_PASS(differentiate, .needs = inlined | keyed, .gives = differentiated, .before = dense);

}  // namespace tic::passes
