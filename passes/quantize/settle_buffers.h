// A loop whose fields are chosen at run time, as by `boards[frame & 1]`, seems to write what it reads.
#pragma once

#include "passes/quantize/words.h"

namespace tic::passes {

// Makes the choice before such a loop, with a copy for each outcome, so that each can store whole words.
void settle_buffers(ir::Function& kernel, const CodedFields& coded);

}  // namespace tic::passes
