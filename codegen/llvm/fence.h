// Hides where a vector comes from, so that LLVM does not join its user to its source. It emits nothing.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace tic::codegen {

// A fence takes only floats.
inline void fence(llvm::Use& operand) {
  llvm::IRBuilder<> b(llvm::cast<llvm::Instruction>(operand.getUser()));
  llvm::Type *type = operand->getType(),
             *real = type->getScalarSizeInBits() == 64 ? b.getDoubleTy() : b.getFloatTy();
  auto* floats =
      llvm::FixedVectorType::get(real, type->getPrimitiveSizeInBits() / real->getScalarSizeInBits());
  operand = b.CreateBitCast(b.CreateArithmeticFence(b.CreateBitCast(operand, floats), floats), type);
}

}  // namespace tic::codegen
