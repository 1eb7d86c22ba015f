// Turns code with many calls into a loop with one call of each callee. A trip runs the code from where the
// last call returned up to the next call, and then makes that. So a number stands for the return address,
// which no shader has.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Of one callee, in program order.
using Calls = std::vector<ir::Instruction*>;

// Replaces the region's instructions from `first` up to `end`, which hold the calls. It leaves locals to be
// promoted.
void build_call_loop(ir::Function& function, ir::Region& region, size_t first, size_t end,
                     const std::vector<Calls>& groups);

}  // namespace tic::passes
