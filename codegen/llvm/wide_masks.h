// Without mask registers, LLVM packs a vector of bools into narrow lanes to combine it or pass it to another
// block, and unpacks it at each use. This keeps a word for each lane, or as much as fits a register, as
// comparisons make it and blends take it.
#pragma once

#include <llvm/IR/Function.h>

namespace tic::codegen {

void keep_masks_wide(llvm::Function& function, int64_t register_bits);

}  // namespace tic::codegen
