// Each builds, where the builder is, the code that stands in for a `differentiate`.
#pragma once

#include "passes/gradients/shadows.h"

namespace tic::passes {

void build_tangents(ir::Builder& builder, const ir::Instruction& root, const Activity& activity,
                    Shadows& shadows);
void build_adjoint(ir::Builder& builder, const ir::Instruction& root, const Touches& touches,
                   const Activity& activity, Shadows& shadows, Scratch& scratch);
void build_trial(ir::Builder& builder, const ir::Instruction& root, const Touches& touches, Scratch& scratch);

}  // namespace tic::passes
