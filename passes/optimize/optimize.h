// Passes that keep the stage and make the code smaller or faster.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Folds constants and identities, removes branches and loops that are decided, and turns cheap branches
// into selects. Within a branch, its condition counts as a constant.
bool fold(ir::Function& function);
TIC_PASS(fold, .before = guarded);

// Replaces a pure instruction by an equal one that has already run.
bool merge_common(ir::Function& function);
TIC_PASS(merge_common, .needs = 0);
// The same for code that no region lists yet.
void merge_common_in(ir::Function& function, ir::Region& code);

// Removes what no effect depends on, including values that only loops and branches pass along.
bool remove_dead_code(ir::Function& function);
TIC_PASS(remove_dead_code, .needs = 0);

// Scalar replacement: turns each scalar of a local into SSA values, unless the local's address is kept
// somewhere, a run-time index may reach the scalar, or a parallel loop writes it from outside.
bool promote_locals(ir::Function& function);
TIC_PASS(promote_locals, .before = addressed);

// Unrolls loops with few trips, more readily where that makes indices constant so that locals can be
// promoted.
bool unroll_loops(ir::Function& function);
TIC_PASS(unroll_loops, .before = guarded);

// The five passes above until nothing changes; at the buffer stage, the first three.
bool simplify(ir::Function& function);
TIC_PASS(simplify, .before = guarded);

// Also unrolls longer loops within parallel ones, where much of a trip then folds away. A GPU's driver does
// that itself.
bool unroll_gainful_loops(ir::Function& function);
TIC_PASS(unroll_gainful_loops, .before = addressed, .runs = if_optimizing);

// Unrolls the loops in `around` whose trips are certain, as those from `i - 1` to `i + 1` are. Returns
// whether none is left.
bool unroll_windows(ir::Function& function, const ir::Instruction& around);

// Gives one form to the spellings of one idea, as far as ranges show them equal. A clamp is `smin` or `smax`,
// even if written as a choice between loads; an index is compared by order; tests and clamps that always go
// one way are dropped.
bool canonicalize(ir::Function& function);
TIC_PASS(canonicalize, .needs = differentiated, .before = addressed, .runs = if_optimizing);

// Replaces a load by the value that the place is known to hold.
bool forward_memory(ir::Function& function);
TIC_PASS(forward_memory, .before = addressed, .runs = if_optimizing);

// Moves out of serial loops what does not change in them. Nothing leaves a parallel loop, because on a GPU
// that would cost a dispatch.
bool hoist_invariants(ir::Function& function);
TIC_PASS(hoist_invariants, .before = guarded, .runs = if_optimizing);

// Turns an atomic update into a plain one when no other iteration can touch the same element.
// Runs before layout lowering, while indices are still comparable with the loop's own.
bool demote_atomics(ir::Function& function);
TIC_PASS(demote_atomics, .needs = inlined, .before = addressed, .runs = if_optimizing);
// The same for 64 bits only. Even -O0 needs it, or a build would ask more of the device than an optimised
// one.
bool demote_wide_atomics(ir::Function& function);
TIC_PASS(demote_wide_atomics, .needs = inlined, .before = addressed, .runs = unless_optimizing);
// The same for the atomics that are being differentiated.
bool demote_differentiated_atomics(ir::Function& function);

// Turns atomic updates of one place, whose results a parallel loop does not use, into a result of the loop
// that is applied once after it.
bool form_reductions(ir::Function& function);
TIC_PASS(form_reductions, .needs = inlined, .before = addressed);

// Joins parallel loops over the same range, where an iteration of the later depends only on the same
// iteration of the earlier. Runs once storage is assigned, since a task's buffers are limited.
bool fuse_loops(ir::Function& function);
TIC_PASS(fuse_loops, .needs = inlined, .before = addressed, .runs = if_optimizing);

// Moves long code that runs only on the way out of a loop to after it, where all lanes run it together.
bool sink_exit_code(ir::Function& function);
TIC_PASS(sink_exit_code, .runs = if_optimizing);

}  // namespace tic::passes
