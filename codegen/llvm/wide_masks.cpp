#include "codegen/llvm/wide_masks.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "codegen/llvm/fence.h"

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
  Widener(llvm::Function& function, int64_t register_bits)
      : b(function.getContext()), register_bits(register_bits) {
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
  llvm::Type* words_for(const Value* mask) const {
    int64_t lanes = llvm::cast<llvm::FixedVectorType>(mask->getType())->getNumElements();
    return mask->getType()->getWithNewBitWidth(
        std::clamp<int64_t>(register_bits / llvm::PowerOf2Ceil(lanes), 8, 32));
  }

  Value* widened(Value* mask) {
    Value*& words = wide[mask];
    if (words != nullptr) return words;
    auto* source = llvm::dyn_cast<Instruction>(mask);
    if (source == nullptr) return words = b.CreateSExt(mask, words_for(mask));
    b.SetInsertPoint(source->getNextNode());
    auto* type = llvm::cast<llvm::VectorType>(words_for(mask));
    if (Value* scalar = llvm::getSplatValue(mask))
      return words =
                 b.CreateVectorSplat(type->getElementCount(), b.CreateSExt(scalar, type->getElementType()));
    // The fence emits nothing, and keeps LLVM from narrowing the words again.
    auto* floats = llvm::FixedVectorType::get(b.getFloatTy(), type->getPrimitiveSizeInBits() / 32);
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
  int64_t register_bits;
  std::vector<Instruction*> masks;
  llvm::DenseMap<Value*, Value*> wide;
};

// LLVM would make a masked store of a blend with what was there, which is many times as slow.
void keep_blends_before_stores(llvm::Function& function) {
  for (Instruction& each : llvm::instructions(function)) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&each);
    if (store == nullptr || !llvm::isa<llvm::SelectInst>(store->getValueOperand())) continue;
    llvm::Type* type = store->getValueOperand()->getType();
    if (type->isVectorTy() && type->getScalarSizeInBits() >= 32) fence(store->getOperandUse(0));
  }
}

}  // namespace

void keep_masks_wide(llvm::Function& function, int64_t register_bits) {
  keep_blends_before_stores(function);
  Widener(function, register_bits).run();
}

}  // namespace tic::codegen
