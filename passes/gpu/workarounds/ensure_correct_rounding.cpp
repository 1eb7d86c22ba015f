// Division and square root take the driver's result for the significands as a guess. Its remainder is small,
// so the low bits of an integer product give it exactly, and it tells how many last places the guess is off.
// This needs no fused multiply-add and no arithmetic on subnormals, and allows the driver an error of 30 ulp.
#include <cmath>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/float_bits.h"

namespace tic::passes {
using namespace ir;
namespace {

class Corrector : Encoding {
 public:
  Corrector(Builder& builder, Type type) : Encoding(type), b(builder), type(type) {}

  Value* divide(Value* dividend, Value* divisor) {
    Operand x = unpack(dividend), y = unpack(divisor);
    Real reciprocal = 1 / y.scaled, rough = x.scaled * reciprocal;
    Bits estimate = refine(rough, reciprocal, [&](Real quotient) { return x.scaled - quotient * y.scaled; });

    // The result's leading bit will add 1 to `field`. A subnormal result has `lost` fewer bits.
    Bits below_one = x.exponent.one_if(x.significand.is_below(y.significand));
    Bits unlimited = x.exponent - y.exponent - below_one + (bias - 1);
    Bits field = unlimited.apply(Op::smax, 0), lost = field - unlimited;
    estimate = estimate - with_exponent(bias - 1);
    Bits quotient = (estimate + (estimate.extended(below_one) << fraction_bits)) >> lost;

    // Twice the remainder, so that the divisor marks a tie.
    Bits unit = y.significand << 1;
    Bits rest = x.significand << (below_one - lost + (fraction_bits + 1));
    rest = rest - quotient * unit;
    Bits step = places_off(rest, reciprocal);
    quotient = quotient + step;
    rest = rest - step * unit;
    quotient = quotient + quotient.one_if(y.significand.is_below(rest + (quotient & 1), Op::slt));

    Bits result = (quotient.extended(field.apply(Op::smin, 2 * bias)) << fraction_bits) + quotient;
    result = select(result.is_below(result.constant(infinity())), result, result.constant(infinity()));
    result = select(lost.is_below(lost.constant(fraction_bits + 2)), result, result.constant(0));
    Value* is_ordinary = Truth(b, x.is_ordinary) & y.is_ordinary;
    result = select(is_ordinary, result, Bits::of(b, rough));
    return (result | ((x.bits ^ y.bits) & sign)).as_real();
  }

  Value* square_root(Value* value) {
    Bits bits = Bits::of(b, value), normal = normalized(bits);
    // Half of this exponent is the result's. The odd one goes into `scaled`, which lies in [1, 4).
    Bits doubled = normal + with_exponent(bias);
    Real scaled(b, ((doubled & (with_exponent(2) - 1)) + with_exponent(bias)).as_real());
    Real rough = scaled.sqrt(), reciprocal = 1 / rough;
    Bits estimate = refine(rough, reciprocal, [&](Real root) { return (scaled - root * root) * 0.5; });

    Bits exponent = doubled.high_word() >> (fraction_bits % 32);
    Bits square = normal << ((exponent & 1) + fraction_bits);
    Bits root = estimate - with_exponent(bias - 1);
    root = root + places_off(square - root * root, reciprocal);
    // No root lies on a tie.
    root = root + root.one_if(root.is_below(square - root * root, Op::slt));

    Bits result = (root.extended((exponent >> 1) - 1) << fraction_bits) + root;
    Bits not_a_number = bits.constant(infinity() | implicit_one() >> 1);
    Bits special = select(bits.constant(sign).is_below(bits), not_a_number, bits);
    return select(is_ordinary(bits), result, special).as_real();
  }

 private:
  struct Operand {
    Bits bits, significand, exponent;
    Value* is_ordinary;
    Real scaled;  // the magnitude, brought into [1, 2) if it is ordinary
  };

  // Above zero and finite.
  Value* is_ordinary(const Bits& bits) const { return (bits - 1).is_below(bits.constant(infinity() - 1)); }

  // Gives a subnormal number its leading 1, and so an exponent field of zero or less.
  Bits normalized(const Bits& magnitude) {
    Bits shifted = Bits::of(b, magnitude.to_real()) - with_exponent(bias - 1 + fraction_bits);
    return select(magnitude.is_below(magnitude.constant(implicit_one())), shifted, magnitude);
  }

  Operand unpack(Value* value) {
    Bits bits = Bits::of(b, value), magnitude = bits & (sign - 1), normal = normalized(magnitude);
    Bits fraction = normal & (implicit_one() - 1);
    Value* ordinary = is_ordinary(magnitude);
    return {bits,
            fraction | implicit_one(),
            normal.high_word().apply(Op::ashr, fraction_bits % 32),
            ordinary,
            {b, select(ordinary, fraction | with_exponent(bias), magnitude).as_real()}};
  }

  // Vulkan lets these ops on doubles be only as precise as on floats, which two Newton steps mend.
  Bits refine(Real estimate, Real reciprocal, const std::function<Real(Real)>& residual) {
    for (int steps = type == f64 ? 2 : 0; steps > 0; --steps)
      estimate = estimate + residual(estimate) * reciprocal;
    return Bits::of(b, estimate);
  }

  // `rest * reciprocal / 2^(fraction_bits + 1)`, rounded to a half in any direction and then down.
  Bits places_off(const Bits& rest, Real reciprocal) {
    Value* rounding_bias = b.real(type, std::ldexp(1.5, 2 * fraction_bits));
    Value* biased = rest.to_real() * reciprocal + rounding_bias;
    return rest.extended((Bits::of(b, biased).low_word() - rounding_bias->bits).apply(Op::ashr, 1));
  }

  Builder& b;
  Type type;
};

// Folds the bits that a double would lose into the last one that it keeps, so that rounding twice does no
// harm.
Value* fit_to_double(Word integer, bool is_signed) {
  constexpr int64_t lost = 0x7ff, exact_range = int64_t{1} << 53;
  Word sticky = (integer & lost) + lost;
  Word odd = (integer | sticky) & ~lost;
  return select(is_signed ? integer + exact_range < 2 * exact_range : integer < exact_range, integer, odd);
}

Value* corrected(Builder& b, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::fdiv:
      return Corrector(b, instruction.result()->type).divide(instruction.left(), instruction.right());
    case Op::sqrt: return Corrector(b, instruction.operand()->type).square_root(instruction.operand());
    case Op::stof:
    case Op::utof:
      if (instruction.operand()->type != i64 || instruction.result()->type != f32) return nullptr;
      return b.make(instruction.op, f32,
                    {fit_to_double({b, instruction.operand()}, instruction.op == Op::stof)});
    default: return nullptr;
  }
}

}  // namespace

bool ensure_correct_rounding(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  return expand_each(function, [](Rewriter& rewriter, Instruction& instruction) {
    Value* result = instruction.mode != FloatMode::fast ? corrected(rewriter, instruction) : nullptr;
    if (result != nullptr) rewriter.replace(instruction, {result});
    return result != nullptr;
  });
}

}  // namespace tic::passes
