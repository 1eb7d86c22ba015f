// How close two values of `svd` or `sym_eig` must be for a function of them not to tell them apart.
#pragma once

#include "ir/clone.h"
#include "passes/analysis/effects.h"

namespace tic::passes {

// The distance, up to 1, over which the factors change by as much as their own size, when the value moves.
// Two values much closer than that give factors which differ only by rounding, however small the values are.
// It is built where `copies` has got to, before the factors, and is zero if they cannot be computed there.
ir::Value* build_reach(ir::Builder& builder, ir::Cloner& copies, const ir::Instruction& root,
                       const Effects& written, const ir::Value& value, const ir::Values& factors);

}  // namespace tic::passes
