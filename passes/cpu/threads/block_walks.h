// What a loop over the rows of sparse blocks can do ahead of time. A walk of a tree stays inside its tables,
// whatever the conditions around it say.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

bool walks_tree(const ir::Region& region, const ir::Module& module);

// Starts to fetch the elements of pools that the loop's iteration at `indices` would reach. Blocks lie
// anywhere in their pool, so a processor cannot tell which comes next.
void prefetch_blocks(ir::Builder& builder, const ir::Instruction& loop, const ir::Values& indices);

// Moves to the builder the steps of walks that are the same on each trip of a loop, which it has yet to get.
void hoist_walks(ir::Builder& builder, ir::Instruction& loop);

}  // namespace tic::passes
