// The functions of <cmath> that namespace tic lacks. The compiler calls them by their C names, with T float
// or double, and with a reference where C takes a pointer. <tic/overlay/cmath> includes this.
#pragma once

#include <tic/math/special_functions.h>

#include <cmath>

namespace tic::detail::c_library {

template <class T>
constexpr bool isunordered(T a, T b) {
  return is_nan(a) || is_nan(b);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define TIC_QUIET_COMPARISON(name, op)   \
  template <class T>                     \
  constexpr bool name(T a, T b) {        \
    return !isunordered(a, b) && a op b; \
  }
TIC_QUIET_COMPARISON(isgreater, >)
TIC_QUIET_COMPARISON(isgreaterequal, >=)
TIC_QUIET_COMPARISON(isless, <)
TIC_QUIET_COMPARISON(islessequal, <=)
TIC_QUIET_COMPARISON(islessgreater, !=)
#undef TIC_QUIET_COMPARISON
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
constexpr bool isnormal(T x) {
  return is_normal(x);
}

template <class T>
constexpr int fpclassify(T x) {
  if (!is_finite(x)) return is_nan(x) ? FP_NAN : FP_INFINITE;
  return is_zero(x) ? FP_ZERO : is_normal(x) ? FP_NORMAL : FP_SUBNORMAL;
}

// The payload that C's string may ask for is left out.
template <class T>
constexpr T nan() {
  return Encoding<T>::not_a_number;
}

template <class T>
constexpr T fmin(T a, T b) {
  return is_nan(a) ? b : is_nan(b) ? a : lesser(a, b);
}

template <class T>
constexpr T fmax(T a, T b) {
  return is_nan(a) ? b : is_nan(b) ? a : greater(a, b);
}

template <class T>
TIC_ORDERED constexpr T fdim(T a, T b) {
  T result = islessequal(a, b) ? T(0) : a - b;
  TIC_DERIVATIVE(result, greater(a - b, T(0)));
  return result;
}

template <class T>
constexpr T fma(T a, T b, T c) {
  return multiply_add(a, b, c);
}

template <class T, class Integer>
constexpr T ldexp(T x, Integer count) {
  constexpr int reach = 3 * Encoding<T>::bias;
  int doublings = limit(nearest<int>(count), -reach, reach);
  Factored<T> parts = factor(x);
  T scaled = round_digits<T>(aligned_significand(parts, 0), parts.exponent + doublings);
  T result = is_zero(x) || !is_finite(x) ? x : with_sign_of(scaled, x);
  TIC_SAME_AS(result, Unbounded<T>{x, doublings}.rounded());
  return result;
}

template <class T, class Integer>
constexpr T scalbn(T x, Integer count) {
  return c_library::ldexp(x, count);
}

template <class T, class Integer>
constexpr T scalbln(T x, Integer count) {
  return c_library::ldexp(x, count);
}

template <class T>
constexpr T frexp(T x, int& exponent) {
  Factored<T> parts = factor(x, T(0.5f));
  bool is_special = is_zero(x) || !is_finite(x);
  int doublings = is_special ? 0 : parts.exponent;
  T result = is_special ? x : with_sign_of(parts.significand, x);
  TIC_DERIVATIVE(result, Unbounded<T>{x, -doublings}.rounded());
  exponent = doublings;
  return result;
}

template <class T>
constexpr int ilogb(T x) {
  if (!is_finite(x)) return is_nan(x) ? FP_ILOGBNAN : 0x7fffffff;
  return is_zero(x) ? FP_ILOGB0 : factor(x).exponent;
}

template <class T>
constexpr T logb(T x) {
  return is_zero(x) ? -Encoding<T>::infinity : is_finite(x) ? T(factor(x).exponent) : magnitude(x);
}

template <class T>
TIC_ORDERED constexpr T modf(T x, T& whole) {
  T truncated = with_sign_of(round_toward_zero(x), x);
  T result = with_sign_of(is_infinite(x) ? T(0) : x - truncated, x);
  TIC_DERIVATIVE(result, x);
  whole = truncated;
  return result;
}

template <class T>
constexpr T nextafter(T from, T to) {
  bool is_outward = sign_bit(from) == sign_bit(to) && magnitude_bits(from) < magnitude_bits(to);
  T next = from_bits<T>(is_zero(from) ? sign_bit(to) | 1
                        : is_outward  ? to_bits(from) + 1
                                      : to_bits(from) - 1);
  bool is_there = to_bits(from) == to_bits(to) || (is_zero(from) && is_zero(to));
  T result = nan_if(isunordered(from, to), is_there ? to : next);
  TIC_DERIVATIVE(result, from);
  return result;
}

template <class T>
constexpr T nearbyint(T x) {
  return round_to_even(x);
}

// A whole number, saturated. A float's is made of two words, so that `int(lround(x))` needs no wider integer.
template <class T>
TIC_ORDERED constexpr i64 to_long(T whole) {
  if constexpr (sizeof(T) == 8) return i64(whole);
  T size = is_nan(whole) ? T(0) : lesser(magnitude(whole), T(0x1p63f)),
    upper = round_down(size * T(0x1p-32f));
  WordPair<u32> words{u32(upper), u32(size - upper * T(0x1p32f))};
  bool overflows = whole >= T(0x1p63f);
  words = negate_if(whole < 0, words);
  return i64(u64(words.high - u32(overflows)) << 32 | u64(words.low - u32(overflows)));
}

#define TIC_ROUNDING_TO_LONG(name, function) \
  template <class T>                         \
  constexpr i64 name(T x) {                  \
    return to_long(function(x));             \
  }
TIC_ROUNDING_TO_LONG(lrint, round_to_even)
TIC_ROUNDING_TO_LONG(llrint, round_to_even)
TIC_ROUNDING_TO_LONG(lround, round_away_from_zero)
TIC_ROUNDING_TO_LONG(llround, round_away_from_zero)
#undef TIC_ROUNDING_TO_LONG

// Gives three bits of the quotient, as glibc does.
template <class T>
constexpr T remquo(T x, T y, int& quotient) {
  Division<T> division = divide_whole(x, y, Quotient::nearest);
  Unsigned<T> signs = sign_bit(x) ^ sign_bit(y);
  T result = flip_sign(is_zero(division.rest) ? T(0) : division.rest, to_bits(x));
  TIC_DERIVATIVE(result, take_change(x) - take_change(y) * flip_sign(division.quotient, signs));
  int low_bits = int(division.low_bits & 7);
  quotient = signs != 0 ? -low_bits : low_bits;
  return result;
}

template <class T>
constexpr T remainder(T x, T y) {
  int unused = 0;
  return c_library::remquo(x, y, unused);
}

template <class T>
constexpr T hypot(T x, T y) {
  return tic::hypot(x, y);
}

template <class T>
constexpr T hypot(T x, T y, T z) {
  T result = tic::length(vec<T, 3>(x, y, z));
  return !fast_math && (is_infinite(x) || is_infinite(y) || is_infinite(z)) ? Encoding<T>::infinity : result;
}

// Exact at both ends, monotonic, and constant between equal ends.
template <class T>
TIC_ORDERED constexpr T lerp(T from, T to, T t) {
  T stepped = from + t * (to - from);
  T bounded = t == 1 ? to : (t > 1) == (to > from) ? greater(stepped, to) : lesser(stepped, to);
  T result = sign_bit(from) != sign_bit(to) ? interpolate(from, to, t) : bounded;
  TIC_SAME_AS(result, interpolate(from, to, t));
  return result;
}

#define TIC_SPECIAL_FUNCTION(name, function, slope) \
  template <class T>                                \
  constexpr T name(T x) {                           \
    T y = function(x);                              \
    TIC_DERIVATIVE(y, [&] {                         \
      T change = take_change(x);                    \
      return T(change * (slope));                   \
    }());                                           \
    return y;                                       \
  }
TIC_SPECIAL_FUNCTION(erf, error_function, error_function_slope(x))
TIC_SPECIAL_FUNCTION(erfc, complementary_error_function, -error_function_slope(x))
TIC_SPECIAL_FUNCTION(tgamma, gamma_function, y* digamma(x))
TIC_SPECIAL_FUNCTION(lgamma, log_gamma, digamma(x))
#undef TIC_SPECIAL_FUNCTION

// These two are glibc's.
template <class T>
constexpr T exp10(T x) {
  return tic::pow(T(10), x);
}

template <class T>
constexpr void sincos(T x, T& sine, T& cosine) {
  sine = tic::sin(x);
  cosine = tic::cos(x);
}

}  // namespace tic::detail::c_library
