#pragma once

#include "ir/ir.h"

namespace tic::ir {

// The f16 whose bits the instruction gives, if it is a `to_half` of one that was widened. Otherwise null.
inline Value* half_packed_by(const Instruction& packing) {
  const Instruction* widening =
      packing.op == Op::to_half ? packing.operand()->made_by(Op::fconvert) : nullptr;
  return widening != nullptr && widening->operand()->type == f16 ? widening->operand() : nullptr;
}

}  // namespace tic::ir
