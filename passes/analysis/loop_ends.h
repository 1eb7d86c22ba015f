#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Whether a counter ends the serial loop, whatever data it meets.
bool ends_by_count(const ir::Instruction& loop);

}  // namespace tic::passes
