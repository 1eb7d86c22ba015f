#include "instance/reload/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "bundle/types.h"
#include "bytes.h"
#include "error.h"

namespace tic::rt {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);

constexpr int half_sign = 0x8000, half_infinity = 0x7c00, half_nan = 0x7e00;

bool is_signed(TicScalar scalar) { return scalar >= TIC_I8 && scalar <= TIC_I64; }

// Not every compiler of the runtime has _Float16.
double from_half(int bits) {
  const int exponent = (bits & half_infinity) >> 10, fraction = bits & 0x3ff;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 0x400, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits & half_sign ? -size : size;
}

uint16_t to_half(double value) {
  if (std::isnan(value)) return half_nan;
  const double size = std::min(std::fabs(value), 0x1p16);
  const int exponent = std::ilogb(std::max(size, 0x1p-14));
  // The leading bit, and any carry from rounding, add to the exponent.
  const int bits = ((exponent + 14) << 10) + static_cast<int>(std::rint(std::ldexp(size, 10 - exponent)));
  return (std::signbit(value) ? half_sign : 0) | bits;
}

}  // namespace

uint64_t load_bits(TicScalar scalar, const std::byte* from) {
  const size_t size = scalar_size(scalar), unused = 64 - 8 * size;
  uint64_t bits = 0;
  std::memcpy(&bits, from, size);
  return is_signed(scalar) ? static_cast<int64_t>(bits << unused) >> unused : bits;
}

Number load_number(TicScalar scalar, const std::byte* from) {
  if (scalar == TIC_F16) return from_half(load<uint16_t>(from));
  if (scalar == TIC_F32) return load<float>(from);
  if (scalar == TIC_F64) return load<double>(from);
  const uint64_t bits = load_bits(scalar, from);
  return is_signed(scalar) ? static_cast<Number>(static_cast<int64_t>(bits)) : static_cast<Number>(bits);
}

Number store_number(TicScalar scalar, Number value, std::byte* to) {
  if (scalar == TIC_F16) store(to, to_half(static_cast<double>(value)));
  if (scalar == TIC_F32) store(to, static_cast<float>(value));
  if (scalar == TIC_F64) store(to, static_cast<double>(value));
  if (is_real(scalar)) return load_number(scalar, to);
  if (!(value >= -0x1p63L && value < (scalar == TIC_BOOL ? 2 : 0x1p64L)) || (value < 0 && !is_signed(scalar)))
    return NAN;
  const uint64_t bits = value < 0 ? static_cast<int64_t>(value) : static_cast<uint64_t>(value);
  std::memcpy(to, &bits, scalar_size(scalar));
  const Number stored = load_number(scalar, to);
  return std::fabs(stored - value) < 1 ? stored : NAN;
}

std::string describe_number(Number value) {
  if (std::fabs(value) < 0x1p63L && value == static_cast<int64_t>(value))
    return concat(static_cast<int64_t>(value));
  char text[32];
  std::snprintf(text, sizeof text, "%.7g", static_cast<double>(value));
  return text;
}

}  // namespace tic::rt
