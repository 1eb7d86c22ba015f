#include "codegen/llvm/passed_values.h"

namespace tic::codegen {
namespace {

// A mask has a word for each lane, as most processors keep it.
llvm::Type* stored_type(llvm::Type* type) {
  return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32) : type;
}

llvm::Align alignment_at(uint64_t offset) {
  return llvm::commonAlignment(llvm::Align(PassedValues::alignment), offset);
}

}  // namespace

PassedValues::PassedValues(std::vector<llvm::Type*> types, const llvm::DataLayout& layout)
    : types(std::move(types)) {
  for (llvm::Type* type : this->types) {
    uint64_t bytes = layout.getTypeStoreSize(stored_type(type));
    size = offsets.emplace_back(llvm::alignTo(size, std::min(bytes, alignment))) + bytes;
  }
}

void PassedValues::store(llvm::IRBuilder<>& b, llvm::Value* memory,
                         llvm::ArrayRef<llvm::Value*> values) const {
  for (auto [value, offset] : llvm::zip(values, offsets)) {
    llvm::Value* stored = b.CreateSExt(value, stored_type(value->getType()));
    b.CreateAlignedStore(stored, b.CreatePtrAdd(memory, b.getInt64(offset)), alignment_at(offset));
  }
}

llvm::Value* PassedValues::load(llvm::IRBuilder<>& b, llvm::Value* memory, size_t position) const {
  uint64_t offset = offsets[position];
  llvm::Value* stored = b.CreateAlignedLoad(stored_type(types[position]),
                                            b.CreatePtrAdd(memory, b.getInt64(offset)), alignment_at(offset));
  return stored->getType() == types[position] ? stored : b.CreateIsNeg(stored);
}

}  // namespace tic::codegen
