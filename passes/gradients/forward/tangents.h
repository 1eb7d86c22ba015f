// Forward mode: each active value and place gets a tangent beside it.
#pragma once

#include "passes/gradients/shadows.h"

namespace tic::passes {

// Builds, where the builder is, the code that stands in for a `differentiate`.
void build_tangents(ir::Builder& builder, const ir::Instruction& root, const Activity& activity,
                    Shadows& shadows);

}  // namespace tic::passes
