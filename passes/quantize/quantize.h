// Fields that are stored in fewer bits, which no later pass knows of.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Makes each scalar of such a field hold its code as an integer, so that other passes see the rounding.
// Gradients come first, and so pass straight through it.
bool encode_quantized(ir::Module& module);
TIC_PASS(encode_quantized, .needs = differentiated, .before = dense);

// Puts the codes of one `place` into shared words. A write is atomic unless its iteration owns the word, and
// a loop that fills words of several cells gets one iteration for each word. That computes on all of them at
// once if it can, and otherwise goes through them.
bool pack_quantized(ir::Module& module);
TIC_PASS(pack_quantized, .needs = dense, .before = logged);

}  // namespace tic::passes
