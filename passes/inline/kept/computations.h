// Inlines the helpers that `compute` calls, where a later pass must see their code.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Gradients need all of a kernel's code, and the extents of its temporaries all of its serial code.
bool inline_examined_computations(ir::Function& kernel);

}  // namespace tic::passes
