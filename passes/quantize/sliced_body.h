// A loop's body as gates on whole words.
#pragma once

#include "passes/quantize/own_words.h"

namespace tic::passes {

// Gives the loop's stand-in, in a region that is in no code. Null unless all that differs along a row is
// integer arithmetic on codes at fixed distances, and the loop writes only its own cells.
const ir::Region* build_sliced_loop(ir::Function& kernel, const ir::Instruction& loop,
                                    const CodedFields& coded);

}  // namespace tic::passes
