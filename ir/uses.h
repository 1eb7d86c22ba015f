#pragma once

#include "ir/ir.h"

namespace tic::ir {

// How many operands and yields name each value, by id.
std::vector<int> count_uses(const Function& function);

}  // namespace tic::ir
