// Passes that leave one function for each kernel, in which each reference names one place.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Makes a Size of each extent and capacity that follows from settings, or refuses it at its line. The host
// will refuse settings that make one negative or too large.
bool resolve_sizes(ir::Module& module);
TIC_PASS(resolve_sizes, .gives = sized, .before = inlined);

// Inlines every call, callees first so that each is simplified once, and then removes the helpers.
// Afterwards every reference in a kernel names one place. Refuses recursion.
bool inline_calls(ir::Module& module);
TIC_PASS(inline_calls, .needs = sized, .gives = inlined);

// Makes a field of each temporary, whose extents must follow from settings and arguments. Temporaries that
// are alike, and never live together, get the same one.
bool place_temporaries(ir::Function& function);
TIC_PASS(place_temporaries, .before = inlined);

// Where a reference is chosen at run time, carries a number and indices in its stead and branches on that
// number at each access.
bool resolve_references(ir::Function& function);
TIC_PASS(resolve_references, .before = addressed);

// Branches on run-time indices into small locals and tables, if they then need no memory. Does the same at
// any size for references, which memory cannot hold.
bool expand_small_indexing(ir::Function& function);
TIC_PASS(expand_small_indexing, .before = addressed);

}  // namespace tic::passes
