// Loops over cells whose bounds are known only at run time, as for a rectangle that the host gives.
#pragma once

#include "passes/quantize/words.h"

namespace tic::passes {

// Gives such a loop a copy without the checks of its indices, which runs in its place if its bounds lie
// within the fields'. Only cells that are surely in bounds can be stored as whole words.
void settle_bounds(ir::Function& kernel, const CodedFields& coded);

}  // namespace tic::passes
