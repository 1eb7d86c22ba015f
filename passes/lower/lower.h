// Passes that remove a construct, so that later passes and the emitters never see it.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Inlines every call, callees first so that each is simplified once, and then removes the helpers.
// Afterwards every reference in a kernel names one place. Refuses recursion.
bool inline_calls(ir::Module& module);

// Where a reference is chosen at run time, carries a number and indices in its stead and branches on that
// number at each access.
bool resolve_references(ir::Function& function);

// Branches on run-time indices into small locals and tables, if they then need no memory. Does the same at
// any size for references, which memory cannot hold.
bool expand_small_indexing(ir::Function& function);

// Refuses jumps out of parallel loops, and plain assignment in them to locals declared outside. These rules
// depend on where a function is called from, so they wait for inlining. Changes nothing.
bool check_parallel_loops(ir::Module& module);

// Refuses a parallel loop that both stores to and samples one texture, and removes the marks that tell.
bool check_texture_uses(ir::Function& function);

// Removes the `check_room` of each append whose result the program looks at. It runs before simplification,
// so that a test which has no effect, as in `if (slot < 0) continue;` at a loop's end, counts too.
bool accept_examined_appends(ir::Function& function);

// Under --debug, makes each access depend on its indices being in bounds. A suppressed read gives zero.
bool suppress_bad_accesses(ir::Function& function);

// Gives each `draw` its key (the seed, the count of loops that drew, the draw's number in its iteration) and
// counter (the iteration's coordinates). A draw in serial code counts as a loop of its own.
bool lower_random(ir::Function& function);

// Gives sparse nodes their tables and pools, which are plain fields, and turns accesses, loops and the
// structure ops into code on those.
bool lower_sparse(ir::Module& module);

// Keeps f16 as 16 bits and computes in f32, rounding with integer ops because drivers differ in theirs.
bool lower_half(ir::Function& function);

// Turns `check` and `print` into writes to the fault record and the log.
bool lower_messages(ir::Function& function);

// Picks a layout for the fields that have none, and gives every field its buffer, offset and strides.
bool assign_cpu_storage(ir::Module& module);
bool assign_gpu_storage(ir::Module& module);
bool assign_opengl_storage(ir::Module& module);
bool assign_cuda_storage(ir::Module& module);

// Turns places into offsets from their storage, which moves the module to the buffer stage.
bool lower_layouts(ir::Module& module);

// Moves a kernel's serial locals into its frame if it has parallel loops, whose tasks cannot see its stack.
// Refuses locals too large for a stack.
bool share_serial_locals(ir::Function& function);

// Turns the atomics that the target lacks, by default those on floats, into compare-and-swap loops.
bool expand_atomics(ir::Function& function);

// Removes 8- and 16-bit integers, for targets whose memory and arithmetic have only words.
bool widen_narrow_integers(ir::Function& function);

// Keeps from each op the operands for which hardware traps or has no defined result: zero divisors, long
// shifts and floats outside an integer's range. Emitters then print the machine's own op. Runs last: folding
// could drop a guard within a branch, and the op could then be moved out of it.
bool guard_partial_ops(ir::Function& function);

}  // namespace tic::passes
