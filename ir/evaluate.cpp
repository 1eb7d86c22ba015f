// Constant folding, from the last column of the op table.
#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/ops.h"

namespace tic::ir {
namespace {

struct Constants {
  Type type, result;
  uint64_t a, b;

  int64_t sa() const { return sign_extend(type, a); }
  int64_t sb() const { return sign_extend(type, b); }
  double fa() const { return float_value(type, a); }
  double fb() const { return float_value(type, b); }
  uint64_t shift() const { return b % type.bits(); }
  uint64_t real(double value) const { return float_bits(result, value); }

  // Going through double would round a 64-bit integer twice.
  uint64_t from_integer(auto value) const {
    return real(result.scalar == Scalar::f32 ? static_cast<float>(value) : static_cast<double>(value));
  }

  uint64_t saturate(bool is_signed) const {
    double value = fa(), limit = std::ldexp(1.0, result.bits() - (is_signed ? 1 : 0));
    if (std::isnan(value)) return 0;
    if (value >= limit) return is_signed ? result.sign_bit() - 1 : result.all_ones();
    if (!is_signed) return value <= 0 ? 0 : static_cast<uint64_t>(value);
    return value <= -limit ? result.sign_bit() : static_cast<int64_t>(value);
  }
};

using Fold = std::optional<uint64_t> (*)(const Constants&);

constexpr Fold folds[] = {
#define NO_FOLD std::nullopt
#define OP(enumerator, name, signature, parts, regions, flags, fold) \
  []([[maybe_unused]] const Constants& x) -> std::optional<uint64_t> { return (fold); },
#include "ir/ops.def"
#undef OP
#undef NO_FOLD
};

double magnitude(Type type, uint64_t bits) { return std::abs(float_value(type, bits)); }

uint64_t flushed(Type type, uint64_t bits) {
  return magnitude(type, bits) < least_normal(type) ? bits & type.sign_bit() : bits;
}

}  // namespace

std::optional<uint64_t> evaluate(Op op, Type type, Type result, uint64_t a, uint64_t b) {
  // f16 arithmetic folds once it has been lowered to integers and f32.
  bool is_half = type.scalar == Scalar::f16 || result.scalar == Scalar::f16;
  if (is_half && op != Op::bitcast) return std::nullopt;
  std::optional<uint64_t> bits = folds[static_cast<int>(op)]({type, result, a, b});
  if (bits) *bits &= result.all_ones();
  return bits;
}

std::optional<uint64_t> evaluate_flushing(Op op, Type type, Type result, uint64_t a, uint64_t b) {
  if (!has_any(op, takes_floats) || type.scalar == Scalar::f16) return evaluate(op, type, result, a, b);
  a = flushed(type, a);
  b = flushed(type, b);
  std::optional<uint64_t> bits = evaluate(op, type, result, a, b);
  if (!bits || !result.is_float()) return bits;
  if (std::isnan(magnitude(result, *bits))) return quiet_nan_bits(result);
  // It may have been rounded up as a subnormal, which has fewer bits. Twice the result shows that.
  if ((op == Op::fmul || op == Op::fdiv || op == Op::fconvert) &&
      magnitude(result, *bits) == least_normal(result)) {
    uint64_t twice = evaluate(op, type, result, float_bits(type, 2 * float_value(type, a)), b).value_or(0);
    if (magnitude(result, twice) < 2 * least_normal(result)) return *bits & result.sign_bit();
  }
  return flushed(result, *bits);
}

}  // namespace tic::ir
