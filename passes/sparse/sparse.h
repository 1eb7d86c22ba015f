// Sparse nodes, which no later pass knows of.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Gives sparse nodes their tables and pools, which are plain fields, and turns accesses, loops and the
// structure ops into code on those.
bool lower_sparse(ir::Module& module);
TIC_PASS(lower_sparse, .needs = inlined | differentiated, .gives = dense, .before = logged);

}  // namespace tic::passes
