// LLVM's scheduler and register allocator take more than linear time in the length of a function. So long
// stretches of code move into functions of their own, which exchange values through a frame on the stack.
#pragma once

#include <llvm/IR/Function.h>

#include <span>

namespace tic::codegen {

// The blocks from `first` up to but not including `next`. Control enters only at `first`, from one block, and
// leaves only from `last`, by a jump to `next`.
struct Stretch {
  llvm::BasicBlock *first, *last, *next;
};

// Apart from allocas, the function's entry block must hold only what can be computed again anywhere.
void move_out(llvm::Function& function, std::span<const Stretch> stretches);

}  // namespace tic::codegen
