#include "ir/interpreter/arithmetic.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace tic::ir::interpreter {
namespace {

template <class T>
T from_bits(uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
uint64_t to_bits(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

// Makes a function on bits of a lambda that takes two T, and whose value converts to Result.
template <class T, class Result = T, class Lambda>
Arithmetic on(Lambda) {
  return [](uint64_t a, uint64_t b) {
    return to_bits(static_cast<Result>(Lambda{}(from_bits<T>(a), from_bits<T>(b))));
  };
}

// These two call `pick` with a value of the host's type.
template <class Pick>
Arithmetic for_integer(Type type, Pick pick) {
  if (type.bytes() <= 2) return type.bytes() == 1 ? pick(uint8_t{}) : pick(uint16_t{});
  return type.bytes() == 4 ? pick(uint32_t{}) : pick(uint64_t{});
}

template <class Pick>
Arithmetic for_float(Type type, Pick pick) {
  if (type.bytes() == 2) return pick(_Float16{});
  return type.bytes() == 4 ? pick(float{}) : pick(double{});
}

template <class U>
Arithmetic integer_op(Op op) {
  using S = std::make_signed_t<U>;
  constexpr unsigned width = 8 * sizeof(U);
  switch (op) {
    case Op::add: return on<U>([](uint64_t a, uint64_t b) { return a + b; });
    case Op::sub: return on<U>([](uint64_t a, uint64_t b) { return a - b; });
    case Op::mul: return on<U>([](uint64_t a, uint64_t b) { return a * b; });
    // The lowest value over -1 fits the wider type, and wraps on the way back.
    case Op::sdiv: return on<S>([](__int128_t a, __int128_t b) { return b != 0 ? a / b : 0; });
    case Op::srem: return on<S>([](__int128_t a, __int128_t b) { return b != 0 ? a % b : 0; });
    case Op::udiv: return on<U>([](U a, U b) { return b != 0 ? a / b : 0; });
    case Op::urem: return on<U>([](U a, U b) { return b != 0 ? a % b : 0; });
    case Op::and_: return on<U>([](U a, U b) { return a & b; });
    case Op::or_: return on<U>([](U a, U b) { return a | b; });
    case Op::xor_: return on<U>([](U a, U b) { return a ^ b; });
    case Op::shl: return on<U>([](uint64_t a, U b) { return a << (b % width); });
    case Op::lshr: return on<U>([](U a, U b) { return a >> (b % width); });
    case Op::ashr: return on<S>([](S a, S b) { return a >> (static_cast<U>(b) % width); });
    case Op::smin: return on<S>([](S a, S b) { return a < b ? a : b; });
    case Op::smax: return on<S>([](S a, S b) { return a > b ? a : b; });
    case Op::umin: return on<U>([](U a, U b) { return a < b ? a : b; });
    case Op::umax: return on<U>([](U a, U b) { return a > b ? a : b; });
    case Op::popcount: return on<U>([](U a, U) { return std::popcount(a); });
    case Op::clz: return on<U>([](U a, U) { return width - std::bit_width(a); });
    case Op::eq: return on<U>([](U a, U b) { return a == b; });
    case Op::ne: return on<U>([](U a, U b) { return a != b; });
    case Op::slt: return on<S>([](S a, S b) { return a < b; });
    case Op::sle: return on<S>([](S a, S b) { return a <= b; });
    case Op::ult: return on<U>([](U a, U b) { return a < b; });
    case Op::ule: return on<U>([](U a, U b) { return a <= b; });
    // Ops on the bits of any type.
    case Op::zext:
    case Op::bitcast: return on<U>([](U a, U) { return a; });
    case Op::second: return on<U>([](U, U b) { return b; });
    case Op::fneg: return on<U>([](uint64_t a, U) { return a + (uint64_t{1} << (width - 1)); });
    case Op::fabs: return on<U>([](uint64_t a, U) { return a % (uint64_t{1} << (width - 1)); });
    case Op::low_word: return on<U, uint32_t>([](U a, U) { return a; });
    case Op::high_word: return on<U, uint32_t>([](uint64_t a, U) { return a >> 32; });
    default: return nullptr;
  }
}

template <class F>
Arithmetic float_op(Op op) {
  // <cmath> has no f16. A float has over twice its digits, so rounding twice does no harm.
  using Wide = std::conditional_t<sizeof(F) == 2, float, F>;
  switch (op) {
    case Op::feq: return on<F, bool>([](F a, F b) { return a == b; });
    case Op::fne: return on<F, bool>([](F a, F b) { return a != b; });
    case Op::flt: return on<F, bool>([](F a, F b) { return a < b; });
    case Op::fle: return on<F, bool>([](F a, F b) { return a <= b; });
    case Op::fadd: return on<F>([](F a, F b) { return a + b; });
    case Op::fsub: return on<F>([](F a, F b) { return a - b; });
    case Op::fmul: return on<F>([](F a, F b) { return a * b; });
    case Op::fdiv: return on<F>([](F a, F b) { return a / b; });
    case Op::fmin: return on<F>([](F a, F b) { return b < a ? b : a; });
    case Op::fmax: return on<F>([](F a, F b) { return b > a ? b : a; });
    case Op::sqrt: return on<F>([](Wide a, F) { return std::sqrt(a); });
    case Op::sin: return on<F>([](Wide a, F) { return std::sin(a); });
    case Op::cos: return on<F>([](Wide a, F) { return std::cos(a); });
    case Op::exp2: return on<F>([](Wide a, F) { return std::exp2(a); });
    case Op::log2: return on<F>([](Wide a, F) { return std::log2(a); });
    case Op::rsqrt: return on<F>([](Wide a, F) { return 1 / std::sqrt(a); });
    case Op::estimate: return on<F>([](F a, F) { return a; });
    case Op::floor: return on<F>([](Wide a, F) { return std::floor(a); });
    case Op::ceil: return on<F>([](Wide a, F) { return std::ceil(a); });
    case Op::ftrunc: return on<F>([](Wide a, F) { return std::trunc(a); });
    case Op::rint: return on<F>([](Wide a, F) { return std::nearbyint(a); });
    default: return nullptr;
  }
}

template <class From, class To>
Arithmetic converting() {
  return on<From, To>([](From a, From) { return a; });
}

template <class F, class Integer>
Arithmetic saturating() {
  return on<F, Integer>([](double a, F) {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(a)) return Integer{0};
    if (a <= static_cast<double>(Limits::min())) return Limits::min();
    return a >= static_cast<double>(Limits::max()) ? Limits::max() : static_cast<Integer>(a);
  });
}

Arithmetic between_integers(Type from, Type to) {
  return for_integer(from, [&]<class U>(U) {
    return for_integer(to, []<class To>(To) { return converting<std::make_signed_t<U>, To>(); });
  });
}

Arithmetic between_floats(Type from, Type to) {
  return for_float(
      from, [&]<class F>(F) { return for_float(to, []<class To>(To) { return converting<F, To>(); }); });
}

Arithmetic between_kinds(Op op, Type integer, Type real) {
  return for_integer(integer, [&]<class U>(U) {
    return for_float(real, [&]<class F>(F) {
      using S = std::make_signed_t<U>;
      if (op == Op::stof || op == Op::utof) return op == Op::stof ? converting<S, F>() : converting<U, F>();
      return op == Op::ftos ? saturating<F, S>() : saturating<F, U>();
    });
  });
}

}  // namespace

Arithmetic arithmetic_for(Op op, Type operand, Type result) {
  if (op == Op::trunc || op == Op::sext) return between_integers(operand, result);
  if (op == Op::fconvert) return between_floats(operand, result);
  if (op == Op::from_half) return between_floats(f16, f32);
  if (op == Op::to_half) return between_floats(f32, f16);
  if (op == Op::stof || op == Op::utof) return between_kinds(op, operand, result);
  if (op == Op::ftos || op == Op::ftou) return between_kinds(op, result, operand);
  Arithmetic on_bits = for_integer(operand, [&]<class U>(U) { return integer_op<U>(op); });
  return on_bits != nullptr ? on_bits : for_float(operand, [&]<class F>(F) { return float_op<F>(op); });
}

uint64_t empty_total(Op op, Type type) {
  auto real = [&](double value) { return between_floats(f64, type)(to_bits(value), 0); };
  switch (op) {
    case Op::mul: return 1;
    case Op::and_:
    case Op::umin: return type.all_ones();
    case Op::smin: return type.all_ones() >> 1;
    case Op::smax: return type.sign_bit();
    case Op::fadd: return real(-0.0);
    case Op::fmul: return real(1);
    case Op::fmin: return real(HUGE_VAL);
    case Op::fmax: return real(-HUGE_VAL);
    default: return 0;
  }
}

bool is_partial(Op op) {
  return op == Op::sdiv || op == Op::srem || op == Op::udiv || op == Op::urem || op == Op::ftos ||
         op == Op::ftou || has_any(op, shifts);
}

bool is_defined_on_hardware(Op op, Type operand, Type result, uint64_t a, uint64_t b) {
  if (has_any(op, shifts)) return b < static_cast<uint64_t>(operand.bits());
  if (op != Op::ftos && op != Op::ftou)
    return b != 0 && !(has_any(op, is_signed) && a == operand.sign_bit() && b == operand.all_ones());
  double whole = std::trunc(from_bits<double>(between_floats(operand, f64)(a, 0)));
  double end = std::ldexp(1, result.bits() - (op == Op::ftos ? 1 : 0));
  return whole >= (op == Op::ftos ? -end : 0) && whole < end;
}

}  // namespace tic::ir::interpreter
