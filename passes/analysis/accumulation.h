// Tells a serial loop's totals, whose terms may come in any order, from its recurrences.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// The one op that combines terms into the carried value at `position`, if the loop does nothing else with it.
std::optional<ir::Op> accumulating_op(const ir::Instruction& loop, size_t position);

}  // namespace tic::passes
