// Loops that compute narrow codes from others nearby, as cellular automata do.
#pragma once

#include "passes/quantize/words.h"

namespace tic::passes {

// Has such a loop do each op on all the cells of a word at once. Cells near a row's ends, where indices wrap
// or are clamped, are left to loops of their own.
void slice_words(ir::Module& module, const CodedFields& coded);

}  // namespace tic::passes
