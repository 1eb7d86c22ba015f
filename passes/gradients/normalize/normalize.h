// Rewrites a differentiated region into the few forms that both modes know.
#pragma once

#include "passes/gradients/analysis/activity.h"
#include "passes/gradients/checkpoints/scratch.h"

namespace tic::passes {

// Afterwards each loop has one exit, with nothing but reading before it, which gives the loop's arguments.
void normalize_loops(ir::Function& kernel);

// `clear_list` becomes stores and a `resize_list`. Contended updates become sums or stores where they can.
void normalize_writes(ir::Function& kernel);

// A call in a parallel loop differentiates one iteration, so a place that it multiplies, or takes a minimum
// or maximum into, must be that iteration's own. Makes those updates plain, and refuses them if they then
// race.
void claim_updates(ir::Function& kernel, const ir::Instruction& root, const Activity& activity);

// In a chain of minima or of maxima all winners get equal shares, as do those of `a <= b ? a : b`. But if a
// branch with a derivative makes the same comparison, they and `abs` take its side.
void share_ties(ir::Function& kernel,
                const std::function<Activity(const ir::Instruction& root)>& activity_of);

// Gives what is rebuilt from the parts of `svd` or `sym_eig` its derivative at repeated values. Returns
// whether the region changed, which undoes `normalize_loops`.
bool add_terms_of_repeated_values(ir::Function& kernel, ir::Instruction& root, Scratch& scratch);

// The minima, maxima and products that iterations share become sums and stores, with loops before theirs that
// find the winners and the factors.
void expand_nonlinear_reductions(ir::Function& kernel, const ir::Instruction& root, const Activity& activity,
                                 Scratch& scratch);

}  // namespace tic::passes
