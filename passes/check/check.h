// Passes that hold a program to the rules which depend on where its functions are called.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Refuses jumps out of parallel loops, and plain assignment in them to locals that iterations share. These
// rules depend on where a function is called from, so they wait for inlining. Changes nothing.
bool check_parallel_loops(ir::Module& module);
TIC_PASS(check_parallel_loops, .before = addressed);

// Refuses a parallel loop that both stores to and samples one texture, and removes the marks that tell.
bool check_texture_uses(ir::Function& function);
TIC_PASS(check_texture_uses, .before = inlined);

// Removes the `check_room` of each append whose result the program looks at. It runs before simplification,
// so that a test which has no effect, as in `if (slot < 0) continue;` at a loop's end, counts too.
bool accept_examined_appends(ir::Function& function);
TIC_PASS(accept_examined_appends, .before = checks_worded);

// Refuses writes to constants and read-only arrays, which a `const_cast` can hide from Clang. Notes which
// texture parameters a kernel never writes, so that a caller may pass those as read-only.
bool check_read_only_storage(ir::Module& module);
TIC_PASS(check_read_only_storage, .needs = differentiated | dense, .before = addressed);

}  // namespace tic::passes
