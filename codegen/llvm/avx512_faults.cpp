#include "codegen/llvm/avx512_faults.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "codegen/llvm/fence.h"

namespace tic::codegen {
namespace {

bool may_be_bit_blend(llvm::Value* value) {
  using namespace llvm::PatternMatch;
  while (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(value)) value = cast->getOperand(0);
  return match(value, m_BitwiseLogic(m_Value(), m_Value())) ||
         match(value, m_CopySign(m_Value(), m_Value())) ||
         match(value, m_c_Add(m_And(m_Value(), m_Value()), m_Value()));
}

// A masked VPTERNLOG with a constant operand gets the wrong truth table (llvm-project issue 157929).
void fence_bit_blend(llvm::Instruction& select) {
  if (!select.getType()->isVectorTy() || select.getType()->getScalarSizeInBits() < 32) return;
  for (llvm::Use& arm : llvm::drop_begin(select.operands()))
    if (may_be_bit_blend(arm)) fence(arm);
}

// A masked store that also narrows its value stores the wide one, if the mask turns out to have one lane.
void fence_narrowing_store(llvm::Instruction& store) {
  llvm::Type* type = store.getOperand(0)->getType();
  if (type->isIntOrIntVectorTy() && type->getScalarSizeInBits() < 64 &&
      type->getPrimitiveSizeInBits() % 32 == 0)
    fence(store.getOperandUse(0));
}

}  // namespace

void avoid_avx512_faults(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (llvm::isa<llvm::SelectInst>(each)) fence_bit_blend(each);
    if (match(&each, m_Intrinsic<llvm::Intrinsic::masked_store>())) fence_narrowing_store(each);
  }
}

}  // namespace tic::codegen
