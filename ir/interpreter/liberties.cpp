#include "ir/interpreter/liberties.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/builder.h"

namespace tic::ir::interpreter {
namespace {

template <class F>
using Word = std::conditional_t<sizeof(F) == 4, uint32_t, uint64_t>;

template <class F>
F flushed(F value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(F{0}, value) : value;
}

template <class F>
F operand(uint64_t bits) {
  return flushed(std::bit_cast<F>(static_cast<Word<F>>(bits)));
}

uint64_t result(bool value) { return value ? 1 : 0; }

template <class F>
uint64_t result(F value) {
  return std::bit_cast<Word<F>>(flushed(value));
}

// Makes a function on bits of a lambda, with subnormal operands and results as zeros.
template <class A, class B = A, class Lambda>
Arithmetic flushing(Lambda) {
  return [](uint64_t a, uint64_t b) { return result(Lambda{}(operand<A>(a), operand<B>(b))); };
}

// Off by up to `places` of a float's last, which is all that a double need keep.
template <class F>
F inexact(F value, uint64_t places) {
  if (!std::isnormal(value)) return value;
  auto bits = std::bit_cast<Word<F>>(value);
  uint64_t hash = (bits * 0x9e3779b97f4a7c15 + 0x632be59bd9b4e019) >> 43;
  uint64_t error = (hash % (2 * places + 1) - places) << (sizeof(F) == 4 ? 0 : 29);
  F moved = std::bit_cast<F>(static_cast<Word<F>>(bits + error));
  return std::isnormal(moved) ? moved : value;
}

// Adding zero makes a negative zero positive.
template <class F>
Arithmetic loose_op(Op op) {
  switch (op) {
    case Op::feq: return flushing<F>([](F a, F b) { return a == b; });
    case Op::fne: return flushing<F>([](F a, F b) { return a != b; });
    case Op::flt: return flushing<F>([](F a, F b) { return a < b; });
    case Op::fle: return flushing<F>([](F a, F b) { return a <= b; });
    case Op::fadd: return flushing<F>([](F a, F b) { return a + b; });
    case Op::fsub: return flushing<F>([](F a, F b) { return a - b; });
    case Op::fmul: return flushing<F>([](F a, F b) { return a * b; });
    case Op::fdiv: return flushing<F>([](F a, F b) { return inexact(a * flushed(1 / b), 1); });
    case Op::sqrt: return flushing<F>([](F a, F) { return inexact(std::sqrt(a), 4); });
    case Op::fmin: return flushing<F>([](F a, F b) { return std::fmin(a, b) + 0; });
    case Op::fmax: return flushing<F>([](F a, F b) { return std::fmax(a, b) + 0; });
    case Op::fneg: return flushing<F>([](F a, F) { return 0 - a; });
    case Op::fabs: return flushing<F>([](F a, F) { return a < 0 ? -a : a; });
    case Op::floor: return flushing<F>([](F a, F) { return std::floor(a) + 0; });
    case Op::ceil: return flushing<F>([](F a, F) { return std::ceil(a) + 0; });
    case Op::ftrunc: return flushing<F>([](F a, F) { return std::trunc(a) + 0; });
    case Op::rint: return flushing<F>([](F a, F) { return std::nearbyint(a) + 0; });
    case Op::fconvert:
      return flushing<F>(
          [](F a, F) { return static_cast<std::conditional_t<sizeof(F) == 4, double, float>>(a); });
    default: return nullptr;
  }
}

// As if no value were NaN or infinite, and zero had no sign. The second operand is one that the driver knows.
template <class F>
Arithmetic with_known_operand(Op op) {
  if (op == Op::fmul) return flushing<F>([](F a, F known) { return known == 0 ? F{0} : a * known; });
  return flushing<F>([](F a, F known) { return known == 0 ? a : a + known; });
}

// Whether unrolling a loop or deciding a branch can make the value a constant.
bool may_be_known(const Value* value, int depth = 4) {
  if (value->is_constant()) return true;
  auto is_known = [&](const Value* source) { return depth > 0 && may_be_known(source, depth - 1); };
  if (const Region* body = value->argument_of)
    return body->owner != nullptr && body->owner->op == Op::loop &&
           is_known(
               body->owner->operands[std::ranges::find(body->arguments, value) - body->arguments.begin()]);
  const Instruction& source = *value->definition;
  // Nothing that is computed from a NaN is a zero.
  auto is_known_number = [&](const Value* arm) {
    return !arm->is(quiet_nan_bits(arm->type)) && is_known(arm);
  };
  if (source.op == Op::select) return is_known_number(source.if_true()) || is_known_number(source.if_false());
  return source.has_any(pure) && !source.operands.empty() && std::ranges::all_of(source.operands, is_known);
}

// The same for a zero, which a choice among other constants never gives.
bool may_be_known_zero(const Value* value, int depth = 4) {
  if (value->is_constant()) return (value->bits & ~value->type.sign_bit()) == 0;
  const Instruction* source = value->definition;
  if (source == nullptr || (source->op != Op::select && source->op != Op::bitcast))
    return may_be_known(value, depth);
  return depth > 0 &&
         std::ranges::any_of(tail(source->operands, source->op == Op::select ? 1 : 0),
                             [&](const Value* each) { return may_be_known_zero(each, depth - 1); });
}

class Driver {
 public:
  Driver(const Instruction& instruction, Liberties liberties)
      : instruction(instruction),
        liberties(liberties),
        op(instruction.op),
        a(instruction.operands[0]),
        b(instruction.operands.back()) {}

  std::optional<Rewriting> rewrite() const {
    if (op == Op::select) return select_as_extreme();
    if (op == Op::stof || op == Op::utof) return convert_through_double();
    if (!a->type.is_float() || loose(op) == nullptr) return std::nullopt;
    if (a == b && (op == Op::feq || op == Op::fne || op == Op::fsub))
      return Rewriting{op == Op::feq ? +[](uint64_t, uint64_t) { return uint64_t{1}; }
                                     : +[](uint64_t, uint64_t) { return uint64_t{0}; },
                       a, b};
    if (std::optional<Rewriting> rearranged = rearrange()) return rearranged;
    if ((op == Op::fadd || op == Op::fmul) && (may_be_known_zero(a) || may_be_known_zero(b))) {
      Arithmetic folding = a->type == f32 ? with_known_operand<float>(op) : with_known_operand<double>(op);
      return may_be_known_zero(b) ? Rewriting{folding, a, b} : Rewriting{folding, b, a};
    }
    return Rewriting{loose(op), a, b};
  }

 private:
  Arithmetic loose(Op which) const {
    return b->type == f32 ? loose_op<float>(which) : loose_op<double>(which);
  }

  // The instruction of this op that makes the value, if the driver may merge it with this one.
  const Instruction* merges_with(const Value* value, Op inner) const {
    const Instruction* source = value->made_by(inner);
    auto is_free = [&](const Instruction& each) {
      return each.mode == FloatMode::fast || liberties == Liberties::without_precise;
    };
    return source != nullptr && is_free(*source) && is_free(instruction) ? source : nullptr;
  }

  std::optional<Rewriting> rearrange() const {
    if (op != Op::fadd && op != Op::fsub) return std::nullopt;
    // (x + y) - z is x + (y - z), and (x - y) - z is x - (y + z).
    if (const Instruction* sum = merges_with(a, Op::fadd))
      return Rewriting{loose(Op::fadd), sum->left(), sum->right(), loose(op), b};
    if (const Instruction* difference = merges_with(a, Op::fsub))
      return Rewriting{loose(Op::fsub), difference->left(), difference->right(),
                       loose(op == Op::fadd ? Op::fsub : Op::fadd), b};
    if (a->type != f32) return std::nullopt;
    // A double holds the product of two floats exactly.
    Arithmetic multiply = flushing<float>([](double x, double y) { return x * y; });
    Arithmetic add = flushing<float, double>([](float x, double y) { return static_cast<float>(x + y); });
    Arithmetic subtract =
        flushing<float, double>([](float x, double y) { return static_cast<float>(x - y); });
    if (const Instruction* product = merges_with(b, Op::fmul))
      return Rewriting{op == Op::fadd ? add : subtract, a, product->left(), multiply, product->right()};
    if (const Instruction* product = merges_with(a, Op::fmul); product != nullptr && op == Op::fadd)
      return Rewriting{add, b, product->left(), multiply, product->right()};
    return std::nullopt;
  }

  std::optional<Rewriting> select_as_extreme() const {
    const Instruction* test = a->definition;
    if (test == nullptr || (test->op != Op::flt && test->op != Op::fle)) return std::nullopt;
    Value *low = test->left(), *high = test->right(), *yes = instruction.if_true();
    if (yes == low && b == high) return Rewriting{loose(Op::fmin), low, high};
    if (yes == high && b == low) return Rewriting{loose(Op::fmax), low, high};
    return std::nullopt;
  }

  std::optional<Rewriting> convert_through_double() const {
    if (a->type != i64 || instruction.result()->type != f32) return std::nullopt;
    Arithmetic narrow = flushing<double>([](double, double wide) { return static_cast<float>(wide); });
    return Rewriting{narrow, a, a, arithmetic_for(op, i64, f64), a};
  }

  const Instruction& instruction;
  Liberties liberties;
  Op op;
  const Value *a, *b;  // the first operand and the last
};

}  // namespace

std::optional<Rewriting> take_liberties(const Instruction& instruction, Liberties liberties) {
  if (liberties == Liberties::none || !instruction.has_any(pure) || instruction.operands.empty())
    return std::nullopt;
  return Driver(instruction, liberties).rewrite();
}

}  // namespace tic::ir::interpreter
