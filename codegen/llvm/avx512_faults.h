// Steers LLVM 22 around patterns for which it writes wrong AVX-512 code. An arithmetic fence emits nothing,
// but keeps LLVM from merging the instructions on its two sides.
#pragma once

#include <llvm/IR/Function.h>

namespace tic::codegen {

void avoid_avx512_faults(llvm::Function& function);

}  // namespace tic::codegen
