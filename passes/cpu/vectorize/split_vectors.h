// Cuts long vectors into those that fit a register.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// No vector enters or leaves the code.
void split_vectors(ir::Function& function, ir::Region& code, int width);

}  // namespace tic::passes
