// Stops the build where a derivative would be wrong or undefined.
#pragma once

#include "passes/gradients/analysis/activity.h"

namespace tic::passes {

// A rule must be linear in the changes, and no derivative may leave its function but through the result.
void check_custom_derivatives(const ir::Function& kernel, const ir::Instruction& root,
                              const Activity& activity);

// Refuses a float that is taken apart into bits and put together again.
void check_bit_casts(const ir::Instruction& root, const Activity& activity);

// Refuses a derivative through the iterations of a solver.
void check_solves(const ir::Instruction& root, const Activity& activity);

// Whether every iteration surely makes both accesses, and to one scalar.
bool all_iterations_meet(const ir::Instruction& update, const ir::Instruction& other,
                         const ir::Instruction& loop);

// Refuses the races that the shared analysis finds, if a derivative depends on them, even where the loop
// accepts them.
void refuse_shown_races(const ir::Function& kernel, const ir::Instruction& root, const Activity& activity);

// Once nonlinear reductions have been expanded, refuses any other region whose derivative would depend on the
// order of a parallel loop's iterations.
void refuse_races(const ir::Function& kernel, const ir::Instruction& root, const Activity& activity);

}  // namespace tic::passes
