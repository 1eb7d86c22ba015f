#include <cmath>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/float_ranges.h"
#include "passes/lower/lower.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* guard_division(Builder& b, Op op, Int dividend, Int divisor) {
  Truth by_zero = divisor == 0;
  // The lowest value over -1 overflows. Any value over -1 is its negation, with no remainder.
  Truth by_minus_one = has_any(op, is_signed) ? divisor == -1 : Truth(b, b.constant(by_zero->type, 0));
  Int result(b, b.apply(op, dividend, select(by_zero | by_minus_one, 1, divisor)));
  if (op == Op::sdiv) result = select(by_minus_one, -dividend, result);
  return op == Op::sdiv || op == Op::udiv ? select(by_zero, 0, result) : result;
}

// Every comparison here is false for a NaN, which therefore converts as 0.
Value* guard_conversion(Builder& b, Op op, Type to, Real value) {
  b.mode = FloatMode::precise;
  bool is_signed = op == Op::ftos;
  double high = std::ldexp(1.0, to.bits() - (is_signed ? 1 : 0)), low = is_signed ? -high : 0;
  Truth above_low = value > low;
  Int result(b, b.make(op, to, {select(above_low & (value < high), value, 0)}));
  if (is_signed) result = select(value <= low, to.sign_bit(), result);
  return select(value >= high, is_signed ? to.sign_bit() - 1 : to.all_ones(), result);
}

// With IEEE's comparisons the floats' ranges hold, but for the rounding of --fast-math. Where a float or the
// integer is well within a word's range, a minimum and a maximum will do.
Value* clamp_conversion(Builder& b, Op op, Type to, Real value, FloatRange range) {
  constexpr double far = 1 << 30;
  b.mode = FloatMode::precise;
  bool is_signed = op == Op::ftos, is_narrow = to.bits() < 32;
  if (!is_narrow && (range.low < -far || range.high > far)) return nullptr;
  if (is_signed && range.may_be_nan)
    value = Real(b, b.select(b.apply(Op::feq, value, value), value, value.like(0)));
  double high = std::ldexp(1.0, to.bits() - (is_signed ? 1 : 0)), low = is_signed ? -high : 0;
  if (is_narrow || !is_signed) value = select(value > low, value, low);
  if (is_narrow) value = select(value < high - 1, value, high - 1);
  return b.resize(b.make(Op::ftos, i32.with_lanes(to.lanes), {value}), to, is_signed);
}

// Under --fast-math a driver need not keep a NaN, which may then give any integer.
Value* clamp_fast_conversion(Builder& b, Op op, Real value, FloatRange range) {
  bool is_signed = op == Op::ftos;
  double high = is_signed ? 0x1p31 : 0x1p32, low = is_signed ? -high : 0;
  Real held = range.low < low / 2 - 0.5 ? max(value, low) : value;
  if (range.high <= high / 2) return b.make(op, i32, {held});
  Int result(b, b.make(op, i32, {min(held, high - high * 0x1p-24)}));
  return select(value >= high, static_cast<int64_t>(high) - 1, result);
}

Value* guarded_conversion(Builder& b, const Instruction& conversion, FloatRange range) {
  const TargetTraits& target = b.function.module.target;
  Type to = conversion.result()->type;
  Real value(b, conversion.operand());
  if (target.saturates(value->type, to)) return nullptr;
  if (target.keeps_nans != 0) {
    if (Value* clamped = clamp_conversion(b, conversion.op, to, value, range)) return clamped;
  } else if (conversion.mode == FloatMode::fast && value->type == f32 && to == i32) {
    return clamp_fast_conversion(b, conversion.op, value, range);
  }
  return guard_conversion(b, conversion.op, to, value);
}

using FloatRanges = std::unordered_map<const Instruction*, FloatRange>;

FloatRanges ranges_of_conversions(const Function& function) {
  FloatRanges found;
  Ranges ranges;
  walk(function.body, [&](const Instruction& each) {
    if (each.op == Op::ftos || each.op == Op::ftou)
      found[&each] = float_range_of(ranges.at(each), each.operand());
  });
  return found;
}

Value* guarded(Builder& b, const Instruction& instruction, const FloatRanges& ranges) {
  Op op = instruction.op;
  if (op == Op::ftos || op == Op::ftou) return guarded_conversion(b, instruction, ranges.at(&instruction));
  if (!instruction.has_any(shifts | divides)) return nullptr;
  Int left(b, instruction.left()), right(b, instruction.right());
  if (instruction.has_any(divides))
    return right->is_constant() && !right->is(0) && !right->is(-1) ? nullptr
                                                                   : guard_division(b, op, left, right);
  int width = left->type.bits();
  return right->is_constant() && std::cmp_less(right->bits, width) ? nullptr
                                                                   : b.apply(op, left, right & (width - 1));
}

}  // namespace

bool guard_partial_ops(Function& function) {
  if (function.kind == FunctionKind::plan) return false;
  FloatRanges ranges = ranges_of_conversions(function);
  return expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    Value* result = guarded(rewriter, instruction, ranges);
    if (result != nullptr) rewriter.replace(instruction, {result});
    return result != nullptr;
  });
}

}  // namespace tic::passes
