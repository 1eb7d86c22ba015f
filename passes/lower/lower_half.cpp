#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/lower/lower.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* to_float(Builder& b, Value* half) { return b.make(Op::from_half, f32, {b.bitcast(half, i16)}); }
Value* from_float(Builder& b, Value* value) { return b.bitcast(b.make(Op::to_half, i16, {value}), f16); }

// Rounds an inexact result to the odd neighbour, so that rounding again to f16 is still correct.
Value* to_odd_float(Builder& b, Value* value) {
  Real nearest(b, b.make(Op::fconvert, f32, {value}));
  Real exact = Real(b, value).abs(), rounded = Real(b, b.make(Op::fconvert, f64, {nearest})).abs();
  Truth went_up = exact < rounded;
  Truth inexact = went_up | (rounded < exact);
  Int bits(b, b.bitcast(nearest, i32));
  Int truncated = bits - Int(one_if(went_up));
  return b.bitcast(truncated | Int(one_if(inexact)), f32);
}

Value* compute_in_float(Builder& b, Op op, Type result, Values operands) {
  for (Value*& operand : operands)
    if (operand->type == f16) operand = to_float(b, operand);
  Type wide = result == f16 ? f32 : result;
  Value* value = operands.front();
  if (op != Op::fconvert)
    value = b.make(op, wide, operands);
  else if (value->type != wide)
    value = wide == f32 ? to_odd_float(b, value) : b.make(op, wide, operands);
  return result == f16 ? from_float(b, value) : value;
}

bool lower_arithmetic(Rewriter& rewriter, Instruction& instruction) {
  auto is_half = [](const Value* value) { return value->type == f16; };
  if (std::ranges::none_of(instruction.operands, is_half) &&
      std::ranges::none_of(instruction.results, is_half))
    return false;
  rewriter.mode = FloatMode::precise;
  if (instruction.op == Op::atomic && instruction.combiner() != Op::second) {
    Value* old = rewriter.update(f16, instruction.reference(), [&](Value* value) {
      return compute_in_float(rewriter, instruction.combiner(), f16, {value, instruction.value()});
    });
    rewriter.replace(instruction, {old});
    return true;
  }
  if (!instruction.has_any(involves_floats)) return false;
  rewriter.replace(instruction, {compute_in_float(rewriter, instruction.op, instruction.result()->type,
                                                  instruction.operands)});
  return true;
}

}  // namespace

bool lower_half(Function& function) {
  bool changed = expand_each(function, lower_arithmetic);
  return retype(function, f16, i16) || changed;
}

}  // namespace tic::passes
