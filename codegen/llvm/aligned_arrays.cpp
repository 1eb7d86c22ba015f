#include "codegen/llvm/aligned_arrays.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <stdexcept>

namespace tic::codegen {
namespace {

constexpr uint64_t widest_access = 16;
// A longer kernel is bound by its arithmetic, and slow to compile twice.
constexpr unsigned max_instructions = 3000;

bool is_array(const llvm::Argument& parameter) {
  return parameter.getType()->isPointerTy() && !parameter.getParamAlign();
}

size_t count_accesses(const llvm::Function& function) {
  return llvm::count_if(llvm::instructions(function), llvm::IsaPred<llvm::LoadInst, llvm::StoreInst>);
}

llvm::Function* clone_as_aligned(llvm::Function& kernel) {
  llvm::ValueToValueMapTy copies;
  llvm::Function* aligned = llvm::CloneFunction(&kernel, copies);
  aligned->setCallingConv(llvm::CallingConv::C);
  for (llvm::Argument& array : llvm::make_filter_range(aligned->args(), is_array))
    array.addAttr(llvm::Attribute::getWithAlignment(kernel.getContext(), llvm::Align(widest_access)));
  return aligned;
}

void divert_if_aligned(llvm::Function& kernel, llvm::Function& aligned) {
  llvm::BasicBlock& entry = kernel.getEntryBlock();
  llvm::BasicBlock* plain = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  entry.getTerminator()->eraseFromParent();
  llvm::IRBuilder<> b(&entry);
  llvm::Value* addresses = b.getInt64(0);
  for (llvm::Argument& array : llvm::make_filter_range(kernel.args(), is_array))
    addresses = b.CreateOr(b.CreatePtrToInt(&array, b.getInt64Ty()), addresses);
  llvm::BasicBlock* wide = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel, plain);
  b.CreateCondBr(b.CreateIsNull(b.CreateAnd(addresses, widest_access - 1)), wide, plain);
  b.SetInsertPoint(wide);
  llvm::SmallVector<llvm::Value*> arguments(llvm::make_pointer_range(kernel.args()));
  llvm::CallInst* call = b.CreateCall(&aligned, arguments);
  b.CreateRetVoid();
  llvm::InlineFunctionInfo inlined;
  if (!llvm::InlineFunction(*call, inlined).isSuccess()) throw std::logic_error("a kernel cannot be inlined");
}

}  // namespace

void join_accesses_of_aligned_arrays(llvm::Module& module, llvm::function_ref<void()> join_accesses) {
  std::vector<std::pair<llvm::Function*, llvm::Function*>> twins;
  for (llvm::Function& kernel : module)
    if (!kernel.isDeclaration() && llvm::any_of(kernel.args(), is_array) &&
        kernel.getInstructionCount() <= max_instructions)
      twins.emplace_back(&kernel, nullptr);
  for (auto& [kernel, aligned] : twins) aligned = clone_as_aligned(*kernel);
  join_accesses();
  for (auto [kernel, aligned] : twins) {
    if (count_accesses(*aligned) < count_accesses(*kernel)) divert_if_aligned(*kernel, *aligned);
    aligned->eraseFromParent();
  }
}

}  // namespace tic::codegen
