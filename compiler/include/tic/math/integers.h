// Division that rounds down, and bit counts. All work per element on vectors.
#pragma once

#include <tic/math/remainder.h>

namespace tic {
namespace detail {

// Whether C++'s quotient, which rounds toward zero, is one above the floor.
template <class T>
constexpr bool quotient_rounded_up(T remainder, T divisor) {
  return remainder != 0 && is_negative(remainder) != is_negative(divisor);
}

template <class T>
constexpr T floored_quotient(T a, T b) {
  if constexpr (is_float<T>)
    return T(divide_down<Working<T>>(a, b).quotient);
  else
    return a / b - T(quotient_rounded_up(a % b, b));
}

template <class T>
constexpr T floored_remainder(T a, T b) {
  if constexpr (is_float<T>) {
    T exact = T(divide_down<Working<T>>(a, b).rest);
    // Just below a multiple of b the remainder rounds to b, which is out of its range.
    T rest = from_bits<T>(to_bits(exact) - Unsigned<T>(to_bits(exact) == to_bits(b)));
    TIC_DERIVATIVE(rest, exact);
    return rest;
  } else {
    return a % b + (quotient_rounded_up(a % b, b) ? b : 0);
  }
}

// C++ would make a negative integer a large one beside an unsigned divisor. These take it by its value, using
// that ~a is -1 - a.
template <class A, class B, class T = decltype(A() + B())>
inline constexpr bool hides_sign = !is_float<T> && is_signed<A> && !is_signed<T>;

template <class A, class B, class T = decltype(A() + B())>
constexpr T quotient_by_value(A a, B b) {
  if constexpr (hides_sign<A, B>) return a < 0 && b != 0 ? ~(~T(a) / b) : T(a) / b;
  return floored_quotient<T>(a, b);
}

template <class A, class B, class T = decltype(A() + B())>
constexpr T remainder_by_value(A a, B b) {
  if constexpr (hides_sign<A, B>) return a < 0 && b != 0 ? b - 1 - ~T(a) % b : T(a) % b;
  return floored_remainder<T>(a, b);
}

#ifdef __GNUC__
template <class T>
constexpr int count_ones(T value) {
  if constexpr (sizeof(T) == 8)
    return __builtin_popcountll(u64(value));
  else
    return __builtin_popcount(Unsigned<T>(value));
}

template <class T>
constexpr int count_leading_zeros(T value) {
  constexpr int width = 8 * sizeof(T);
  if constexpr (width == 64)
    return value == 0 ? width : __builtin_clzll(u64(value));
  else
    return value == 0 ? width : __builtin_clz(Unsigned<T>(value)) - (32 - width);
}

template <class T>
constexpr int count_trailing_zeros(T value) {
  constexpr int width = 8 * sizeof(T);
  if constexpr (width == 64)
    return value == 0 ? width : __builtin_ctzll(u64(value));
  else
    return value == 0 ? width : __builtin_ctz(Unsigned<T>(value));
}
#else
template <class T>
constexpr int count_ones(T value) {
  int count = 0;
  for (u64 bits = Unsigned<T>(value); bits != 0; bits &= bits - 1) ++count;
  return count;
}

template <class T>
constexpr int count_leading_zeros(T value) {
  int count = 8 * sizeof(T);
  for (u64 bits = Unsigned<T>(value); bits != 0; bits >>= 1) --count;
  return count;
}

template <class T>
constexpr int count_trailing_zeros(T value) {
  return count_ones(Unsigned<T>(~u64(value) & (u64(value) - 1)));
}
#endif

}  // namespace detail

template <class A, class B>
constexpr detail::Common<A, B> floor_div(A a, B b) {
  using T = detail::ElementOf<detail::Common<A, B>>;
  return detail::per_element<detail::Common<A, B>>(
      [](auto x, auto y) { return T(detail::quotient_by_value(x, y)); }, a, b);
}

// a - b * floor_div(a, b) in exact arithmetic, which lies in [0, b) or (b, 0].
template <class A, class B>
constexpr detail::Common<A, B> floor_mod(A a, B b) {
  using T = detail::ElementOf<detail::Common<A, B>>;
  return detail::per_element<detail::Common<A, B>>(
      [](auto x, auto y) { return T(detail::remainder_by_value(x, y)); }, a, b);
}

// GLSL's name for floor_mod.
template <class A, class B>
constexpr detail::Common<A, B> mod(A a, B b) {
  return tic::floor_mod(a, b);
}

template <class X>
constexpr detail::WithElement<detail::IfIntegers<X>, int> popcount(X x) {
  return detail::per_element<X>([](auto a) { return detail::count_ones(a); }, x);
}

template <class X>
constexpr detail::WithElement<detail::IfIntegers<X>, int> countl_zero(X x) {
  return detail::per_element<X>([](auto a) { return detail::count_leading_zeros(a); }, x);
}

template <class X>
constexpr detail::WithElement<detail::IfIntegers<X>, int> countr_zero(X x) {
  return detail::per_element<X>([](auto a) { return detail::count_trailing_zeros(a); }, x);
}

}  // namespace tic
