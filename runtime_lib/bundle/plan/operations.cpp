#include "bundle/plan/operations.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <utility>

namespace tic::rt {
namespace {

uint64_t low_bits(uint64_t bits, int width) { return bits & (~uint64_t{0} >> (64 - width)); }

int64_t sign_extend(uint64_t bits, int width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

}  // namespace

// Floats are widened to double, computed and rounded to the result's type. For + - * / and sqrt, a double
// has enough spare bits that this equals computing in float.
struct Operands {
  uint64_t a, b, c;
  PlanType type, result;

  int64_t signed_a() const { return sign_extend(a, type.width); }
  int64_t signed_b() const { return sign_extend(b, type.width); }
  double float_a() const { return to_double(a); }
  double float_b() const { return to_double(b); }
  // The count may have another type than the value.
  int shift() const { return static_cast<int>(b % result.width); }
  uint64_t sign_bit() const { return uint64_t{1} << (result.width - 1); }

  double to_double(uint64_t bits) const {
    return type.width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
  }
  // A template, because a 64-bit integer must not be rounded twice on its way to a float.
  uint64_t rounded(auto number) const {
    return result.width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                              : std::bit_cast<uint64_t>(static_cast<double>(number));
  }
};

namespace {

uint64_t signed_quotient(const Operands& x) {
  if (x.b == 0) return 0;
  return x.signed_b() == -1 ? -x.a : static_cast<uint64_t>(x.signed_a() / x.signed_b());
}

uint64_t signed_remainder(const Operands& x) {
  return x.b == 0 || x.signed_b() == -1 ? 0 : x.signed_a() % x.signed_b();
}

uint64_t to_signed(const Operands& x) {
  const double value = x.float_a(), limit = std::ldexp(1.0, x.result.width - 1);
  if (std::isnan(value)) return 0;
  if (value >= limit) return x.sign_bit() - 1;
  return value <= -limit ? x.sign_bit() : static_cast<uint64_t>(static_cast<int64_t>(value));
}

uint64_t to_unsigned(const Operands& x) {
  const double value = x.float_a();
  if (std::isnan(value) || value <= 0) return 0;
  return value >= std::ldexp(1.0, x.result.width) ? ~uint64_t{0} : static_cast<uint64_t>(value);
}

#define TIC_OPERATION(name, operand_count, operand, result, expression) \
  Operation {                                                           \
    name, operand_count, Domain::operand, Domain::result,               \
        [](const Operands& x) -> uint64_t { return expression; }        \
  }

constexpr Operation operations[] = {
    TIC_OPERATION("add", 2, integer, integer, x.a + x.b),
    TIC_OPERATION("sub", 2, integer, integer, x.a - x.b),
    TIC_OPERATION("mul", 2, integer, integer, (x.a * x.b)),
    TIC_OPERATION("and", 2, integer, integer, (x.a & x.b)),
    TIC_OPERATION("or", 2, integer, integer, x.a | x.b),
    TIC_OPERATION("xor", 2, integer, integer, x.a ^ x.b),
    TIC_OPERATION("smin", 2, integer, integer, std::min(x.signed_a(), x.signed_b())),
    TIC_OPERATION("smax", 2, integer, integer, std::max(x.signed_a(), x.signed_b())),
    TIC_OPERATION("umin", 2, integer, integer, std::min(x.a, x.b)),
    TIC_OPERATION("umax", 2, integer, integer, std::max(x.a, x.b)),
    TIC_OPERATION("sdiv", 2, integer, integer, signed_quotient(x)),
    TIC_OPERATION("udiv", 2, integer, integer, x.b == 0 ? 0 : x.a / x.b),
    TIC_OPERATION("srem", 2, integer, integer, signed_remainder(x)),
    TIC_OPERATION("urem", 2, integer, integer, x.b == 0 ? 0 : x.a % x.b),
    TIC_OPERATION("shl", 2, integer, integer, x.a << x.shift()),
    TIC_OPERATION("lshr", 2, integer, integer, x.a >> x.shift()),
    TIC_OPERATION("ashr", 2, integer, integer, sign_extend(x.a, x.result.width) >> x.shift()),
    TIC_OPERATION("popcount", 1, integer, integer, std::popcount(x.a)),
    TIC_OPERATION("clz", 1, integer, integer, x.type.width - std::bit_width(x.a)),
    TIC_OPERATION("eq", 2, integer, integer, x.a == x.b),
    TIC_OPERATION("ne", 2, integer, integer, x.a != x.b),
    TIC_OPERATION("slt", 2, integer, integer, x.signed_a() < x.signed_b()),
    TIC_OPERATION("sle", 2, integer, integer, x.signed_a() <= x.signed_b()),
    TIC_OPERATION("ult", 2, integer, integer, x.a < x.b),
    TIC_OPERATION("ule", 2, integer, integer, x.a <= x.b),
    TIC_OPERATION("feq", 2, floating, integer, x.float_a() == x.float_b()),
    TIC_OPERATION("fne", 2, floating, integer, x.float_a() != x.float_b()),
    TIC_OPERATION("flt", 2, floating, integer, x.float_a() < x.float_b()),
    TIC_OPERATION("fle", 2, floating, integer, x.float_a() <= x.float_b()),
    TIC_OPERATION("fadd", 2, floating, floating, x.rounded(x.float_a() + x.float_b())),
    TIC_OPERATION("fsub", 2, floating, floating, x.rounded(x.float_a() - x.float_b())),
    TIC_OPERATION("fmul", 2, floating, floating, x.rounded(x.float_a() * x.float_b())),
    TIC_OPERATION("fdiv", 2, floating, floating, x.rounded(x.float_a() / x.float_b())),
    TIC_OPERATION("fneg", 1, floating, floating, x.a ^ x.sign_bit()),
    TIC_OPERATION("fabs", 1, floating, floating, (x.a & ~x.sign_bit())),
    TIC_OPERATION("sqrt", 1, floating, floating, x.rounded(std::sqrt(x.float_a()))),
    TIC_OPERATION("floor", 1, floating, floating, x.rounded(std::floor(x.float_a()))),
    TIC_OPERATION("ceil", 1, floating, floating, x.rounded(std::ceil(x.float_a()))),
    TIC_OPERATION("ftrunc", 1, floating, floating, x.rounded(std::trunc(x.float_a()))),
    TIC_OPERATION("rint", 1, floating, floating, x.rounded(std::rint(x.float_a()))),
    TIC_OPERATION("fmin", 2, floating, floating, x.float_b() < x.float_a() ? x.b : x.a),
    TIC_OPERATION("fmax", 2, floating, floating, x.float_a() < x.float_b() ? x.b : x.a),
    TIC_OPERATION("select", 3, any, any, x.a != 0 ? x.b : x.c),
    TIC_OPERATION("trunc", 1, integer, integer, x.a),
    TIC_OPERATION("zext", 1, integer, integer, x.a),
    TIC_OPERATION("sext", 1, integer, integer, x.signed_a()),
    TIC_OPERATION("bitcast", 1, any, any, x.a),
    TIC_OPERATION("fconvert", 1, floating, floating, x.rounded(x.float_a())),
    TIC_OPERATION("stof", 1, integer, floating, x.rounded(x.signed_a())),
    TIC_OPERATION("utof", 1, integer, floating, x.rounded(x.a)),
    TIC_OPERATION("ftos", 1, floating, integer, to_signed(x)),
    TIC_OPERATION("ftou", 1, floating, integer, to_unsigned(x)),
};
#undef TIC_OPERATION

constexpr std::pair<std::string_view, PlanType> plan_types[] = {
    {"bool", {1}}, {"i8", {8}},         {"i16", {16}},      {"i32", {32}},
    {"i64", {64}}, {"f32", {32, true}}, {"f64", {64, true}}};

}  // namespace

std::optional<PlanType> plan_type_named(std::string_view name) {
  for (const auto& [spelling, type] : plan_types) {
    if (spelling == name) return type;
  }
  return std::nullopt;
}

std::optional<uint8_t> operation_named(std::string_view name) {
  for (size_t i = 0; i < std::size(operations); ++i) {
    if (operations[i].name == name) return i;
  }
  return std::nullopt;
}

const Operation& operation_at(uint8_t index) { return operations[index]; }

uint64_t evaluate(const Computation& computation, uint64_t a, uint64_t b, uint64_t c) {
  // Dropping stray high bits from `b` keeps "is the divisor zero?" true to its type.
  const Operands operands{a, low_bits(b, computation.operand.width), c, computation.operand,
                          computation.result};
  return low_bits(operations[computation.operation].apply(operands), computation.result.width);
}

}  // namespace tic::rt
