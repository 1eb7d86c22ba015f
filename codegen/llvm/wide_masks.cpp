#include "codegen/llvm/wide_masks.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace tic::codegen {
namespace {

using llvm::Instruction, llvm::PHINode, llvm::Value;

bool is_mask(const Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

// These make a mask of other masks, and get a twin that works on words.
bool combines_masks(const Value* value) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  return instruction != nullptr && is_mask(value) &&
         (llvm::isa<PHINode>(value) || instruction->isBitwiseLogicOp());
}

class Widener {
 public:
  explicit Widener(llvm::Function& function) : b(function.getContext()) {
    for (Instruction& each : llvm::instructions(function))
      if (is_mask(&each)) masks.push_back(&each);
  }

  void run() {
    auto combiners = llvm::to_vector(llvm::make_filter_range(masks, combines_masks));
    for (Instruction* narrow : combiners) {
      Instruction* twin = narrow->clone();
      twin->mutateType(words_for(narrow));
      twin->insertBefore(narrow->getIterator());
      wide[narrow] = twin;
    }
    for (Instruction* narrow : combiners)
      for (llvm::Use& operand : llvm::cast<Instruction>(wide[narrow])->operands()) operand = widened(operand);
    for (Instruction* narrow : combiners) narrow->dropAllReferences();
    for (Instruction* mask : masks) redirect_uses(*mask);
    for (Instruction* narrow : combiners) narrow->eraseFromParent();
  }

 private:
  static llvm::Type* words_for(const Value* mask) { return mask->getType()->getWithNewBitWidth(32); }

  Value* widened(Value* mask) {
    Value*& words = wide[mask];
    if (words != nullptr) return words;
    auto* source = llvm::dyn_cast<Instruction>(mask);
    if (source == nullptr) return words = b.CreateSExt(mask, words_for(mask));
    b.SetInsertPoint(source->getNextNode());
    auto* type = llvm::cast<llvm::VectorType>(words_for(mask));
    if (Value* scalar = llvm::getSplatValue(mask))
      return words = b.CreateVectorSplat(type->getElementCount(), b.CreateSExt(scalar, b.getInt32Ty()));
    // The fence emits nothing, and keeps LLVM from narrowing the words again.
    auto* floats = llvm::VectorType::get(b.getFloatTy(), type);
    return words = b.CreateBitCast(
               b.CreateArithmeticFence(b.CreateBitCast(b.CreateSExt(mask, type), floats), floats), type);
  }

  void redirect_uses(Instruction& mask) {
    for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(mask.uses()))) {
      auto* user = llvm::cast<Instruction>(use->getUser());
      if (user->getParent() == mask.getParent() && !combines_masks(&mask)) continue;
      Value* words = widened(&mask);
      b.SetInsertPoint(user);
      use->set(b.CreateIsNeg(words));
    }
  }

  llvm::IRBuilder<> b;
  std::vector<Instruction*> masks;
  llvm::DenseMap<Value*, Value*> wide;
};

}  // namespace

void keep_masks_wide(llvm::Function& function) { Widener(function).run(); }

}  // namespace tic::codegen
