#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/halves.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

bool holds_half(const Value* value) {
  if (!value->is_constant()) return value->made_by(Op::from_half) != nullptr;
  constexpr uint32_t digits_beyond_half = (1U << 13) - 1;
  float size = std::abs(std::bit_cast<float>(static_cast<uint32_t>(value->bits)));
  return (value->bits & digits_beyond_half) == 0 && size >= 0x1p-14F && size <= 65504;
}

// The sum, difference or product of two halves that the instruction rounds, or null.
const Instruction* rounded_by(const Instruction& conversion) {
  if (conversion.op != Op::to_half) return nullptr;
  const Instruction* source = conversion.operand()->definition;
  if (source == nullptr || (source->op != Op::fadd && source->op != Op::fsub && source->op != Op::fmul))
    return nullptr;
  return std::ranges::all_of(source->operands, holds_half) ? source : nullptr;
}

// Only the ends of a chain are converted, and those conversions are exact.
Value* as_half(Builder& b, Value* value) {
  const Instruction* unpacking = value->made_by(Op::from_half);
  const Instruction* packing = unpacking != nullptr ? unpacking->operand()->definition : nullptr;
  Value* half = packing != nullptr ? half_packed_by(*packing) : nullptr;
  return half != nullptr ? half : b.make(Op::fconvert, f16, {value});
}

}  // namespace

bool gains_by_half_arithmetic(const Function& task) {
  bool gains = false;
  walk(task.body, [&](const Instruction& each) { gains |= rounded_by(each) != nullptr; });
  return gains && task.module.options.fast_math != 0;
}

bool use_half_arithmetic(Function& function) {
  if ((function.features & half_arithmetic) == 0) return false;
  bool changed = false;
  expand_each(function, [&](Rewriter& b, Instruction& conversion) {
    const Instruction* source = rounded_by(conversion);
    if (source == nullptr) return false;
    b.mode = FloatMode::fast;
    Value* half = b.make(source->op, f16, {as_half(b, source->left()), as_half(b, source->right())});
    conversion.operand() = b.make(Op::fconvert, f32, {half});
    changed = true;
    return false;
  });
  return changed;
}

}  // namespace tic::passes
