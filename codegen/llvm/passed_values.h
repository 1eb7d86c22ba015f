// The values that go to a helper or come from it. They lie in memory, which every platform passes alike.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

namespace tic::codegen {

class PassedValues {
 public:
  static constexpr uint64_t alignment = 64;

  PassedValues(std::vector<llvm::Type*> types, const llvm::DataLayout& layout);

  int64_t bytes() const { return static_cast<int64_t>(size); }
  void store(llvm::IRBuilder<>& b, llvm::Value* memory, llvm::ArrayRef<llvm::Value*> values) const;
  llvm::Value* load(llvm::IRBuilder<>& b, llvm::Value* memory, size_t position) const;

 private:
  std::vector<llvm::Type*> types;
  std::vector<uint64_t> offsets;
  uint64_t size = 0;
};

}  // namespace tic::codegen
