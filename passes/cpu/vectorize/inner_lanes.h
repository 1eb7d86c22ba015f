// Lets the lanes run along the serial loops in a parallel loop's body, as when each iteration sums or copies
// a row.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// A copy of the body in which each innermost loop whose trips may run in any order is a `parallel_for`. Null
// if there is none. No region lists the copy.
const ir::Region* build_body_with_inner_lanes(ir::Function& function, const ir::Instruction& loop);

}  // namespace tic::passes
