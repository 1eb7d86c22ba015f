// A kernel's arrays may start at any scalar, so its accesses to them cannot be wide. They are nearly always
// aligned all the same.
#pragma once

#include <llvm/IR/Module.h>

namespace tic::codegen {

// Runs `join_accesses` on the module. A kernel in which it joins more if the arrays are aligned also gets
// that code, behind a test of their addresses. An array is a pointer parameter without an alignment.
void join_accesses_of_aligned_arrays(llvm::Module& module, llvm::function_ref<void()> join_accesses);

}  // namespace tic::codegen
