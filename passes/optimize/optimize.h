// Passes that keep the stage and make the code smaller or faster.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Folds constants and identities, removes branches and loops that are decided, and turns cheap branches
// into selects. Within a branch, its condition counts as a constant.
bool fold(ir::Function& function);

// Replaces a pure instruction by an equal one that has already run.
bool merge_common(ir::Function& function);

// Removes what no effect depends on, including values that only loops and branches pass along.
bool remove_dead_code(ir::Function& function);

// Scalar replacement: turns each scalar of a local into SSA values, unless the local's address is kept
// somewhere, a run-time index may reach the scalar, or a parallel loop writes it from outside.
bool promote_locals(ir::Function& function);

// Unrolls loops with few trips, more readily where that makes indices constant so that locals can be
// promoted.
bool unroll_loops(ir::Function& function);

// The five passes above until nothing changes; at the buffer stage, the first three.
bool simplify(ir::Function& function);

// Replaces a load by the value that the place is known to hold.
bool forward_memory(ir::Function& function);

// Moves out of serial loops what does not change in them. Nothing leaves a parallel loop, because on a GPU
// that would cost a dispatch.
bool hoist_invariants(ir::Function& function);

// Turns an atomic update into a plain one when no other iteration can touch the same element.
// Runs before layout lowering, while indices are still comparable with the loop's own.
bool demote_atomics(ir::Function& function);
// The same for 64 bits only. Even -O0 needs it, or a build would ask more of the device than an optimised
// one.
bool demote_wide_atomics(ir::Function& function);
// The same for the atomics that are being differentiated.
bool demote_differentiated_atomics(ir::Function& function);

// Turns atomic updates of one place, whose results a parallel loop does not use, into a result of the loop
// that is applied once after it.
bool form_reductions(ir::Function& function);

// Joins parallel loops over the same range, where an iteration of the later depends only on the same
// iteration of the earlier. Runs once storage is assigned, since a task's buffers are limited.
bool fuse_loops(ir::Function& function);

// Moves long code that runs only on the way out of a loop to after it, where all lanes run it together.
bool sink_exit_code(ir::Function& function);

}  // namespace tic::passes
