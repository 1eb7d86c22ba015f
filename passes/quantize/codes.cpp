#include "passes/quantize/codes.h"

#include <cmath>

#include "ir/arithmetic.h"

namespace tic::passes {
using namespace ir;
using Kind = Quantization::Kind;
namespace {

constexpr double least_float = 0x1p-149;
constexpr int64_t float_exponent = 8, float_fraction = 23, float_bias = 127, float_infinity = 0x7f800000;

int64_t top_step(const Quantization& code) { return code.mask() >> 1; }

Int with_sign(Builder& b, const Quantization& code, Value* bits) {
  int64_t spare = bits->type.bits() - code.bits;
  return Int(b, bits) << spare >> spare;
}

// These two go round a conversion's flushing, since a code with a float's exponent has its subnormals too.
Value* to_float(Builder& b, const Quantization& code, Value* value) {
  if (value->type == f32) return value;
  Value* narrow = b.make(Op::fconvert, f32, {value});
  if (code.exponent < float_exponent) return narrow;
  Real size = Real(b, value).abs();
  Word bits(b, b.bitcast(narrow, i32)), steps(b, b.make(Op::ftos, i32, {(size * (1 / least_float)).rint()}));
  return b.bitcast(select(size < least_normal(f32), (bits & INT32_MIN) | steps, bits), f32);
}

Value* from_float(Builder& b, const Quantization& code, Value* value, Type type) {
  if (type == f32) return value;
  Real wide(b, b.make(Op::fconvert, type, {value}));
  if (code.exponent < float_exponent) return wide;
  Int bits(b, b.bitcast(value, i32)), size = bits & INT32_MAX;
  Real tiny = Real(b, b.make(Op::stof, type, {size})) * least_float;
  return select(size < int64_t{1} << float_fraction, select(bits < 0, -tiny, tiny), wide);
}

struct SmallFloat {
  explicit SmallFloat(const Quantization& code)
      : sign(code.bits - 1), fraction(sign - code.exponent), bias((1 << (code.exponent - 1)) - 1) {}

  int64_t sign, fraction, bias;
  int64_t dropped = float_fraction - fraction, rebias = (float_bias - bias) << float_fraction;
  int64_t infinity = (2 * bias + 1) << fraction;
  double least = std::ldexp(1.0, static_cast<int>(1 - bias - fraction));
};

Word encode_real(Builder& b, const SmallFloat& format, Value* value) {
  Word bits(b, b.bitcast(value, i32)), size = bits & INT32_MAX, code = size - format.rebias;
  if (format.dropped != 0) {
    Word is_odd = (code >> format.dropped) & 1;
    code = (code + is_odd + ((int64_t{1} << (format.dropped - 1)) - 1)) >> format.dropped;
  }
  code = min(code, format.infinity);
  if (format.rebias != 0) {
    Word steps(b, b.make(Op::ftos, i32, {(Real(b, value).abs() * (1 / format.least)).rint()}));
    code = select(size < format.rebias + (int64_t{1} << float_fraction), steps, code);
  }
  code = select(size > float_infinity, format.infinity | int64_t{1} << (format.fraction - 1), code);
  return code | bits >> 31 << format.sign;
}

Value* decode_real(Builder& b, const SmallFloat& format, Word code) {
  Word size = code & ((int64_t{1} << format.sign) - 1), bits = size << format.dropped;
  if (format.rebias != 0) {
    Word subnormal(b, b.bitcast(Real(b, b.make(Op::stof, f32, {size})) * format.least, i32));
    Word special = bits | float_infinity;
    bits = select(size >= format.infinity, special, bits + format.rebias);
    bits = select(size < int64_t{1} << format.fraction, subnormal, bits);
  }
  return b.bitcast(bits | code >> format.sign << 31, f32);
}

}  // namespace

Value* encode(Builder& b, const Quantization& code, Value* value) {
  if (value->type.is_bool()) return value;
  if (!value->type.is_float()) return Word(b, value).resized(code_type(value->type)) & code.mask();
  b.mode = FloatMode::precise;
  if (code.kind == Kind::real) return encode_real(b, SmallFloat(code), to_float(b, code, value));
  Real steps = Real(b, value) * (static_cast<double>(top_step(code)) / code.range);
  return clamp(Int(b, b.make(Op::ftos, i32, {steps.rint()})), -top_step(code), top_step(code)) & code.mask();
}

Value* decode(Builder& b, const Quantization& code, Value* bits, Type type) {
  if (type.is_bool()) return bits;
  b.mode = FloatMode::precise;
  switch (code.kind) {
    case Kind::natural: return Word(b, bits).resized(type);
    case Kind::integer: return with_sign(b, code, bits).resized(type);
    case Kind::real: return from_float(b, code, decode_real(b, SmallFloat(code), Word(b, bits)), type);
    default:
      return Real(b, b.make(Op::stof, type, {with_sign(b, code, bits)})) *
             (code.range / static_cast<double>(top_step(code)));
  }
}

}  // namespace tic::passes
