// The simple functions of shading languages. Each takes scalars, vectors or a mixture, and works per element.
#pragma once

#include <tic/math/derivatives.h>
#include <tic/math/fused.h>
#include <tic/math/primitives.h>
#include <tic/math/vec.h>

namespace tic {
namespace detail {

// The T nearest to a value, so that max(-1, 5u) is 5 and min(bytes, 300) changes nothing.
template <class T, class From>
constexpr T nearest(From value) {
  if constexpr (is_one_of<From, T, bool>) {
    return T(value);
  } else {
    constexpr T highest = T(Unsigned<T>(-1) >> int(is_signed<T>));
    constexpr T lowest = is_signed<T> ? T(-highest - 1) : T(0);
    if constexpr (is_signed<From> && (!is_signed<T> || sizeof(From) > sizeof(T)))
      value = greater(value, From(lowest));
    if constexpr (sizeof(From) > sizeof(T) || (sizeof(From) == sizeof(T) && !is_signed<From>))
      value = lesser(value, From(highest));
    return T(value);
  }
}

template <class T>
constexpr T absolute(T x) {
  if constexpr (is_float<T>)
    return T(magnitude(Working<T>(x)));
  else
    return is_negative(x) ? T(Unsigned<T>(0) - Unsigned<T>(x)) : x;
}

// Adding a whole half would carry the number just below one half up to 1.
template <class T>
constexpr T round_away_from_zero(T x) {
  constexpr T almost_half = T(0.5f) - Encoding<T>::epsilon / 4;
  return round_toward_zero(x + with_sign_of(almost_half, x));
}

// For a tiny negative x the difference rounds up to 1, which must not be returned.
template <class T>
constexpr T fractional_part(T x) {
  constexpr T almost_one = from_bits<T>(to_bits(T(1)) - 1);
  T fraction = T(x - T(round_down(Working<T>(x))));
  if constexpr (!fast_math) return lesser(fraction, almost_one);
  // A minimum of integers leaves the float units free.
  T below_one = from_bits<T>(lesser(to_bits(fraction), to_bits(almost_one)));
  TIC_DERIVATIVE(below_one, x);
  return below_one;
}

template <class T>
constexpr T interpolate(T from, T to, T t) {
  return from * (1 - t) + to * t;
}

template <class T>
constexpr T ease(T from, T to, T at) {
  // Keeps the distance between the edges from overflowing, or from being subnormal.
  Unsigned<T> larger = greater(magnitude_bits(from), magnitude_bits(to));
  T scale = fast_math || is_moderate(from_bits<T>(larger)) ? T(1) : scaling_for<T>(larger).down;
  T t = limit((at * scale - from * scale) / (to * scale - from * scale), T(0), T(1));
  return t * t * (3 - 2 * t);
}

template <class T>
constexpr T multiply_add(T a, T b, T c) {
  using Real = Working<T>;
  if constexpr (fast_math) return T(Real(a) * Real(b) + Real(c));
  T result = T(fused_multiply_add<sizeof(T) == 2, Real>(a, b, c));
  TIC_SAME_AS(result, T(a * b + c));
  return result;
}

template <class T>
constexpr T reciprocal_square_root(T x) {
  return 1 / square_root(x);
}

template <class T>
constexpr T to_radians(T angle) {
  constexpr T per_degree = T(0.017453292519943295);
  return angle * per_degree;
}

template <class T>
constexpr T to_degrees(T angle) {
  constexpr T per_radian = T(57.29577951308232);
  return angle * per_radian;
}

}  // namespace detail

template <class A, class B>
constexpr detail::Common<A, B> min(A a, B b) {
  using T = detail::ElementOf<detail::Common<A, B>>;
  return detail::per_element<detail::Common<A, B>>(
      [](auto x, auto y) { return detail::lesser(detail::nearest<T>(x), detail::nearest<T>(y)); }, a, b);
}

template <class A, class B>
constexpr detail::Common<A, B> max(A a, B b) {
  using T = detail::ElementOf<detail::Common<A, B>>;
  return detail::per_element<detail::Common<A, B>>(
      [](auto x, auto y) { return detail::greater(detail::nearest<T>(x), detail::nearest<T>(y)); }, a, b);
}

template <class A, class B, class C>
constexpr detail::Common<detail::Common<A, B>, C> min(A a, B b, C c) {
  return tic::min(tic::min(a, b), c);
}

template <class A, class B, class C>
constexpr detail::Common<detail::Common<A, B>, C> max(A a, B b, C c) {
  return tic::max(tic::max(a, b), c);
}

template <class X, class Low, class High>
constexpr detail::Common<detail::Common<X, Low>, High> clamp(X x, Low low, High high) {
  return tic::min(tic::max(x, low), high);
}

template <class X>
constexpr detail::Common<X> abs(X x) {
  return detail::per_element<detail::Common<X>>([](auto a) { return detail::absolute(a); }, x);
}

// -1, 0 or 1.
template <class X>
constexpr detail::Common<X> sign(X x) {
  using T = detail::ElementOf<X>;
  return detail::per_element<detail::Common<X>>(
      [](T a) { return detail::is_negative(a) ? T(-1)
                       : a > 0                ? T(1)
                                              : T(0); }, x);
}

// Exact at both ends.
template <class A, class B, class Weight>
constexpr detail::Real<detail::Common<detail::Common<A, B>, Weight>> mix(A a, B b, Weight weight) {
  using Result = detail::Real<detail::Common<detail::Common<A, B>, Weight>>;
  using T = detail::ElementOf<Result>;
  return detail::per_element<Result>(
      [](T from, T to, T t) { return T(detail::interpolate<detail::Working<T>>(from, to, t)); }, a, b,
      weight);
}

template <class Low, class High, class X>
constexpr detail::Real<detail::Common<detail::Common<Low, High>, X>> smoothstep(Low low, High high, X x) {
  using Result = detail::Real<detail::Common<detail::Common<Low, High>, X>>;
  using T = detail::ElementOf<Result>;
  return detail::per_element<Result>(
      [](T from, T to, T at) { return T(detail::ease<detail::Working<T>>(from, to, at)); }, low, high, x);
}

// a * b + c, rounded once. The empty pack lets <cmath>'s template win.
template <class A, class B, class C, class... None, detail::If<sizeof...(None) == 0> = 0>
constexpr detail::IfFloats<detail::Common<detail::Common<A, B>, C>> fma(A a, B b, C c, None...) {
  using Result = detail::Common<detail::Common<A, B>, C>;
  using T = detail::ElementOf<Result>;
  return detail::per_element<Result>([](T x, T y, T z) { return detail::multiply_add(x, y, z); }, a, b, c);
}

// In [0, 1).
template <class X>
constexpr detail::IfFloats<X> fract(X x) {
  return detail::per_element<X>([](auto a) { return detail::fractional_part(a); }, x);
}

// These take no integers, since converting a large one to float would change it.
#define TIC_ROUNDING(name, function)                                                                  \
  template <class X>                                                                                  \
  constexpr detail::IfFloats<X> name(X x) {                                                           \
    using T = detail::ElementOf<X>;                                                                   \
    return detail::per_element<X>([](T a) { return T(detail::function(detail::Working<T>(a))); }, x); \
  }
TIC_ROUNDING(floor, round_down)
TIC_ROUNDING(ceil, round_up)
TIC_ROUNDING(trunc, round_toward_zero)
TIC_ROUNDING(round, round_away_from_zero)
TIC_ROUNDING(rint, round_to_even)
#undef TIC_ROUNDING

#define TIC_PREDICATE(name, function)                                                                    \
  template <class X>                                                                                     \
  constexpr detail::WithElement<detail::IfFloats<X>, bool> name(X x) {                                   \
    using T = detail::ElementOf<X>;                                                                      \
    return detail::per_element<X>([](T a) { return bool(detail::function(detail::Working<T>(a))); }, x); \
  }
TIC_PREDICATE(isnan, is_nan)
TIC_PREDICATE(isinf, is_infinite)
TIC_PREDICATE(isfinite, is_finite)
TIC_PREDICATE(signbit, sign_bit)
#undef TIC_PREDICATE

TIC_UNARY_FUNCTION(sqrt, square_root)
TIC_UNARY_FUNCTION(rsqrt, reciprocal_square_root)
TIC_UNARY_FUNCTION(radians, to_radians)
TIC_UNARY_FUNCTION(degrees, to_degrees)
TIC_BINARY_WITH_SLOPES(copysign, with_sign_of, sign_bit(a) == sign_bit(b) ? T(1) : T(-1), 0)

}  // namespace tic
