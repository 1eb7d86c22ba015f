// Some of LLVM's optional passes take quadratic time or worse. A GPU's function cannot be cut up as the CPU's
// is, since calls and a frame in memory would cost more than those passes gain, so a large one goes without.
#pragma once

#include <llvm/IR/Function.h>

namespace tic::codegen {

// `pass` is the name that LLVM's pass managers give.
bool is_too_costly(llvm::StringRef pass, const llvm::Function& function);

}  // namespace tic::codegen
