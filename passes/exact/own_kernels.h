// Kernels that tic adds to a bundle. docs/bundles.md says what they give.
#pragma once

#include "ir/arithmetic.h"

namespace tic::passes {

// It has no parameters, and its result is an unsigned integer of so many words.
ir::Function& add_own_kernel(ir::Module& module, const std::string& name, int words);
void store_result(ir::Builder& builder, const ir::Values& words);

// Stirs a word's bits, one to one. Zero stays zero.
template <class Bits>
Bits mix(Bits x) {
  x = (x ^ x >> 16) * 0x85ebca6bU;
  x = (x ^ x >> 13) * 0xc2b2ae35U;
  return x ^ x >> 16;
}

// A scalar's bits, from the lowest.
ir::Values words_of(ir::Builder& builder, ir::Value* scalar);

}  // namespace tic::passes
