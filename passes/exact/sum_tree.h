// The float reductions of a parallel loop, added in an order that follows from its bounds alone.
#pragma once

#include "ir/builder.h"
#include "passes/exact/scratch.h"

namespace tic::passes {

// Which of its results those are.
std::vector<size_t> float_sums_of(const ir::Instruction& loop);

// Copies the loop for other bounds. `take` gets each iteration's indices and its shares of the float sums,
// whose results are left null.
using TakeShares = std::function<void(const ir::Values& indices, const ir::Values& shares)>;
ir::Values copy_without_sums(ir::Builder& builder, const ir::Instruction& loop, const ir::Values& lows,
                             const ir::Values& highs, const TakeShares& take);

// These two build a stand-in for the loop, and give its results.
ir::Values sum_by_tree(ir::Builder& builder, const ir::Instruction& loop, SumScratch& scratch);
// For an inner loop of a group. Nothing unless its shares are few enough for the group's memory.
std::optional<ir::Values> sum_in_group(ir::Builder& builder, const ir::Instruction& loop);

}  // namespace tic::passes
