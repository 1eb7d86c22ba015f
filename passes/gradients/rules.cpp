#include "passes/gradients/rules.h"

#include <algorithm>
#include <cmath>

#include "passes/gradients/marks.h"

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
  const Values& operands = instruction.operands;
  switch (instruction.op) {
    case Op::fmul: return {operands[1 - k]};
    case Op::fdiv: return k == 0 ? Values{operands[1]} : Values{operands[1], instruction.result()};
    case Op::fmin:
    case Op::fmax: return operands;
    case Op::fabs:
    case Op::select: return {operands[0]};
    case Op::sqrt: return {instruction.result()};
    default: return {};
  }
}

Value* times_partial(Builder& b, const Instruction& instruction, size_t k, Value* factor,
                     const std::function<Value*(Value*)>& primal) {
  Values inputs = partial_inputs(instruction, k), known;
  for (Value* input : inputs) known.push_back(primal(input));
  Value* zero = b.constant(factor->type, 0);
  auto only_if = [&](Value* condition, bool holds) {
    return holds ? b.select(condition, factor, zero) : b.select(condition, zero, factor);
  };
  auto guarded = [&](Value* product) { return b.select(b.apply(Op::feq, factor, zero), zero, product); };
  b.mode = instruction.mode;
  switch (instruction.op) {
    case Op::fsub: return k == 0 ? factor : b.apply(Op::fneg, factor);
    case Op::fneg: return b.apply(Op::fneg, factor);
    case Op::fmul: {
      Value* product = b.apply(Op::fmul, factor, known[0]);
      return is_surely_finite(*inputs[0], instruction.mode) ? product : guarded(product);
    }
    case Op::fdiv: {
      Value* quotient = b.apply(Op::fdiv, factor, known[0]);
      if (k == 0) return guarded(quotient);
      // In `1 / (1 + exp(100))` the divisor and its tangent are both infinite.
      return b.select(b.apply(Op::feq, known[1], zero), zero,
                      guarded(b.apply(Op::fneg, b.apply(Op::fmul, quotient, known[1]))));
    }
    case Op::fmin:
    case Op::fmax: {
      bool is_min = instruction.op == Op::fmin;
      Value* second_wins = b.apply(Op::flt, known[is_min ? 1 : 0], known[is_min ? 0 : 1]);
      Value* share = only_if(second_wins, k == 1);
      return b.select(b.apply(Op::feq, known[0], known[1]), b.apply(Op::fmul, factor, half(b, factor->type)),
                      share);
    }
    case Op::select: return only_if(known[0], k == 1);
    case Op::fabs: {
      Value* if_not_negative = only_if(b.apply(Op::flt, zero, known[0]), true);
      return b.select(b.apply(Op::flt, known[0], zero), b.apply(Op::fneg, factor), if_not_negative);
    }
    case Op::sqrt: return guarded(b.apply(Op::fdiv, factor, b.apply(Op::fadd, known[0], known[0])));
    default: return factor;
  }
}

Value* stopped(Builder& builder, Value* value) {
  return builder.apply(Op::derive, value, builder.constant(value->type, 0));
}

Value* convert_float(Builder& builder, Value* value, Type to) {
  return value->type == to ? value : builder.make(Op::fconvert, to, {value});
}

}  // namespace tic::passes
