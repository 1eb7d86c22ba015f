// The hyperbolic functions and their inverses.
#pragma once

#include <tic/math/derivatives.h>
#include <tic/math/exponentials.h>
#include <tic/math/logarithms.h>

namespace tic {
namespace detail {

// exp(|x|) / 2, which stays finite a little longer than exp does.
template <class T>
constexpr T half_exponential(T x) {
  Exponential<T> power = factored_exp(lesser(magnitude(x), saturating_exponent<T> * Constants<T>::ln2));
  return nan_if(is_nan(x), scale_by_power_of_two(1 + power.excess, power.exponent - 1));
}

template <class T>
constexpr T hyperbolic_sine(T x) {
  T half = half_exponential(x), small = lesser(magnitude(x), T(1));
  T series = small + small * (small * small) * sinh_tail(small * small);
  T difference = half - T(0.25f) / half;
  return with_sign_of(magnitude_bits(x) < Encoding<T>::one_bits ? series : difference, x);
}

template <class T>
constexpr T hyperbolic_cosine(T x) {
  T half = half_exponential(x);
  return half + T(0.25f) / half;
}

// A GPU's division is inexact, so the limit of 1 is enforced.
template <class T>
TIC_ORDERED constexpr T hyperbolic_tangent(T x) {
  constexpr T saturated = 20;
  T grown = exponential_minus_one(2 * lesser(magnitude(x), saturated));
  T ratio = lesser(grown / (grown + 2), T(1));
  ratio = grown > 4 / Encoding<T>::epsilon ? T(1) : ratio;
  return nan_if(is_nan(x), with_sign_of(ratio, x));
}

// 1 - tanh^2 would lose a digit for each step of 1.2 away from zero.
template <class T>
constexpr T hyperbolic_tangent_slope(T x) {
  T secant = 1 / hyperbolic_cosine(x);
  return secant * secant;
}

// From here on both inverses below equal log(2 x), and soon after x * x would overflow.
template <class T>
inline constexpr T far_from_origin = 1 / Encoding<T>::epsilon;

// The slope of either inverse, given the x^2 + 1 or x^2 - 1 that counts near the origin.
template <class T>
constexpr T inverse_hyperbolic_slope(T x, T square) {
  return 1 / (magnitude(x) > far_from_origin<T> ? magnitude(x) : square_root(square));
}

template <class T>
TIC_ORDERED constexpr T inverse_hyperbolic_sine(T x) {
  bool distant = magnitude_bits(x) > to_bits(far_from_origin<T>);
  T a = lesser(magnitude(x), far_from_origin<T>);
  T excess = a + a * a / (1 + square_root(a * a + 1));
  T result = logarithm_of_one_plus(distant ? magnitude(x) - 1 : excess);
  return with_sign_of(result + (distant ? Constants<T>::ln2 : T(0)), x);
}

template <class T>
TIC_ORDERED constexpr T inverse_hyperbolic_cosine(T x) {
  bool distant = to_bits(x) > to_bits(far_from_origin<T>);
  T above = lesser(x, far_from_origin<T>) - 1;
  T excess = above + square_root(above * (above + 2));
  T result = logarithm_of_one_plus(distant ? x - 1 : excess) + (distant ? Constants<T>::ln2 : T(0));
  return nan_if(to_bits(x) < Encoding<T>::one_bits || to_bits(x) > Encoding<T>::infinity_bits, result);
}

template <class T>
TIC_ORDERED constexpr T inverse_hyperbolic_tangent(T x) {
  T a = magnitude(x);
  T result = T(0.5f) * logarithm_of_one_plus(2 * a + 2 * a * a / (1 - a));
  result = magnitude_bits(x) == Encoding<T>::one_bits ? Encoding<T>::infinity : result;
  return nan_if(magnitude_bits(x) > Encoding<T>::one_bits, with_sign_of(result, x));
}

}  // namespace detail

TIC_UNARY_WITH_SLOPE(sinh, hyperbolic_sine, hyperbolic_cosine(x))
TIC_UNARY_WITH_SLOPE(cosh, hyperbolic_cosine, hyperbolic_sine(x))
TIC_UNARY_WITH_SLOPE(tanh, hyperbolic_tangent, fast_math ? (1 - y) * (1 + y) : hyperbolic_tangent_slope(x))
TIC_UNARY_WITH_SLOPE(asinh, inverse_hyperbolic_sine, inverse_hyperbolic_slope(x, x* x + 1))
TIC_UNARY_WITH_SLOPE(acosh, inverse_hyperbolic_cosine, inverse_hyperbolic_slope(x, (x - 1) * (x + 1)))
TIC_UNARY_WITH_SLOPE(atanh, inverse_hyperbolic_tangent, 1 / ((1 - x) * (1 + x)))

}  // namespace tic
