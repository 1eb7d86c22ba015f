#pragma once

namespace llvm {
class Function;
}

namespace tic::codegen {

// Makes an x86 function run with subnormals as zeros, and then give its caller's mode back.
void run_in_flushing_mode(llvm::Function& function);

}  // namespace tic::codegen
