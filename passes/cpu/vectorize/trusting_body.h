// A copy of a parallel loop's body without the checks of indices that can be made ahead, for many accesses at
// once. It tests the extremes of neighbouring indices, and the whole range of an inner loop's, before it has
// changed any memory. If a test fails in any lane, the launch is about to fail, and the copy gives up.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// The `in_range` ops that decide a branch or a select.
ir::Values checks_of(const ir::Instruction& user);

// Null if no check can go. No region lists the copy. Its last yield says whether it ran, and its `any_lane`
// ops take scalars.
const ir::Region* build_trusting_body(ir::Function& function, const ir::Instruction& loop);

// Drops arithmetic that nothing uses from code that no region lists. Its comparisons would be speculated on.
void drop_unused(ir::Region& body);

}  // namespace tic::passes
