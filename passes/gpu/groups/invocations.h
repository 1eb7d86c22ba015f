// Turns a group into the code of one of its invocations.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Has the invocations stride through each inner loop, and makes the group's locals shared memory. The loop
// gets a last axis for them, whose extent this returns. Refuses more shared memory than the target has.
int spread_over_invocations(ir::Function& function, ir::Instruction& loop);

}  // namespace tic::passes
