#include "passes/gradients/rules.h"

#include <algorithm>
#include <cmath>

#include "ir/arithmetic.h"
#include "passes/support/marks.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Under --fast-math memory holds finite numbers, so only an op with a pole can make another kind.
bool may_be_singular(const Value& value, int& budget) {
  const Instruction* source = value.definition;
  if (value.is_constant() || !value.type.is_float() || (source != nullptr && source->op == Op::load))
    return false;
  if (source == nullptr || --budget < 0 || !source->has_any(pure) || source->has_any(costly) ||
      source->op == Op::bitcast)
    return source == nullptr || source->op != Op::argument;
  return std::ranges::any_of(source->operands,
                             [&](const Value* each) { return may_be_singular(*each, budget); });
}

bool is_surely_finite(const Value& value, FloatMode mode) {
  int budget = 200;
  if (value.is_constant()) return value.type != f16 && std::isfinite(float_value(value.type, value.bits));
  return mode == FloatMode::fast && !may_be_singular(value, budget);
}

Value* half(Builder& b, Type type) { return convert_float(b, b.real(f32, 0.5), type); }

}  // namespace

bool has_derivative(const Instruction& instruction, size_t k) {
  switch (instruction.op) {
    case Op::fadd:
    case Op::fsub:
    case Op::fmul:
    case Op::fdiv:
    case Op::fmin:
    case Op::fmax:
    case Op::fneg:
    case Op::fabs:
    case Op::sqrt:
    case Op::fconvert: return true;
    case Op::select: return k != 0 && instruction.result()->type.is_float();
    case Op::second: return k == 1 && instruction.result()->type.is_float();
    case Op::derive: return k == (mark_of(*instruction.result()) > Mark::turn ? 0 : 1);
    default: return false;
  }
}

Values partial_inputs(const Instruction& instruction, size_t k) {
  switch (instruction.op) {
    case Op::fmul: return {k == 0 ? instruction.right() : instruction.left()};
    case Op::fdiv:
      return k == 0 ? Values{instruction.right()} : Values{instruction.right(), instruction.result()};
    case Op::fmin:
    case Op::fmax: return instruction.operands;
    case Op::fabs: return {instruction.operand()};
    case Op::select: return {instruction.condition()};
    case Op::sqrt: return {instruction.result()};
    default: return {};
  }
}

Value* times_partial(Builder& b, const Instruction& instruction, size_t k, Value* factor,
                     const std::function<Value*(Value*)>& primal) {
  Values inputs = partial_inputs(instruction, k);
  std::vector<Real> known;
  for (Value* input : inputs) known.emplace_back(b, primal(input));
  const Real change(b, factor), zero(b, b.constant(factor->type, 0));
  auto only_if = [&](Truth condition, bool holds) {
    return holds ? select(condition, change, zero) : select(condition, zero, change);
  };
  auto guarded = [&](Real product) { return select(change == zero, zero, product); };
  b.mode = instruction.mode;
  switch (instruction.op) {
    case Op::fsub: return k == 0 ? change : -change;
    case Op::fneg: return -change;
    case Op::fmul: {
      Real product = change * known[0];
      return is_surely_finite(*inputs[0], instruction.mode) ? product : guarded(product);
    }
    case Op::fdiv: {
      Real quotient = change / known[0];
      if (k == 0) return guarded(quotient);
      // In `1 / (1 + exp(100))` the divisor and its tangent are both infinite.
      return select(known[1] == zero, zero, guarded(-(quotient * known[1])));
    }
    case Op::fmin:
    case Op::fmax: {
      Truth second_wins = instruction.op == Op::fmin ? known[1] < known[0] : known[1] > known[0];
      Real share = only_if(second_wins, k == 1);
      return select(known[0] == known[1], change * half(b, factor->type), share);
    }
    case Op::select: return only_if(Truth(b, known[0].value()), k == 1);
    case Op::fabs: {
      Real if_not_negative = only_if(known[0] > zero, true);
      return select(known[0] < zero, -change, if_not_negative);
    }
    case Op::sqrt: return guarded(change / (known[0] + known[0]));
    default: return factor;
  }
}

Value* derived(Builder& builder, Value* value, Value* guide) {
  return builder.apply(Op::derive, value, guide);
}

Value* stopped(Builder& builder, Value* value) {
  return derived(builder, value, builder.constant(value->type, 0));
}

}  // namespace tic::passes
