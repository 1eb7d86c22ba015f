// Passes that leave all of a kernel's accesses in its own function, where each reference names one place.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Makes a Size of each extent and capacity that follows from settings, or refuses it at its line. The host
// will refuse settings that make one negative or too large.
bool resolve_sizes(ir::Module& module);
TIC_PASS(resolve_sizes, .gives = sized, .before = inlined);

// Inlines every call, callees first so that each is simplified once. A long function that is called often is
// inlined once for each parallel loop, and its arithmetic stays in helpers. Afterwards every reference in a
// kernel names one place. Refuses recursion.
bool inline_calls(ir::Module& module);
TIC_PASS(inline_calls, .needs = sized, .gives = inlined);

// For GPUs, whose drivers would do so at every call: inlines those helpers too, long ones once for each loop.
bool inline_computations(ir::Module& module);
TIC_PASS(inline_computations, .needs = inlined, .before = addressed);

// Turns each access through a `view` of a known window into shifts and masks on the scalars that lie there.
bool lower_views(ir::Function& function);
TIC_PASS(lower_views, .before = inlined);

// Makes each `store_piece` plain, or refuses it if another iteration may write there too.
bool settle_split_updates(ir::Function& function);
TIC_PASS(settle_split_updates, .before = inlined);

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
