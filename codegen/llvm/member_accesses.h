// Moves several members of each lane's element between memory and one vector for each member.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace tic::codegen {

// `members` has a bit for each of the scalars from a lane's address on that takes part.
struct MemberAccess {
  using Vectors = std::vector<llvm::Value*>;

  // Each lane's address is `stride` scalars after the one before.
  Vectors read_strided(llvm::Value* address, int stride);
  void write_strided(llvm::Value* address, int stride, llvm::ArrayRef<llvm::Value*> vectors);
  // Each lane has an address of its own, and at most four words.
  Vectors read_rows(llvm::Value* addresses);
  void write_rows(llvm::Value* addresses, llvm::ArrayRef<llvm::Value*> vectors);

  llvm::IRBuilder<>&b, &entry;
  llvm::FixedVectorType* type;
  uint64_t members;
  llvm::Value* mask;
};

}  // namespace tic::codegen
