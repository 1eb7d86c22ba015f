// For scalar code that another compiler will vectorise, which clamped indices would keep it from.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// Runs a parallel loop's iterations one by one, and those between its borders without the clamps of its
// index. Gives its results.
ir::Values run_with_interior(ir::Builder& b, const ir::Instruction& loop);

}  // namespace tic::passes
