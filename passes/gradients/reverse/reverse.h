// The modes that put back what a function wrote. Each builds, where the builder is, the code that stands in
// for a `differentiate`.
#pragma once

#include "passes/gradients/shadows.h"

namespace tic::passes {

void build_adjoint(ir::Builder& builder, const ir::Instruction& root, const Touches& touches,
                   const Activity& activity, Shadows& shadows, Scratch& scratch);
void build_trial(ir::Builder& builder, const ir::Instruction& root, const Touches& touches, Scratch& scratch);

// An iteration cannot deactivate cells that others may use. So the trees that a parallel loop changes in its
// `calls`, which stand in for ad::backward, are put back after it.
void restore_trees_after(ir::Function& kernel, const ir::Instruction& loop,
                         const std::vector<const ir::Instruction*>& calls, Scratch& scratch);

}  // namespace tic::passes
