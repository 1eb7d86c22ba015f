// exp and its relatives: a power of two, made from bits, times a polynomial in what is left.
#pragma once

#include <tic/math/coefficients.h>
#include <tic/math/derivatives.h>
#include <tic/math/estimates.h>
#include <tic/math/primitives.h>
#include <tic/math/vec.h>

namespace tic {
namespace detail {

// Powers of two beyond this one, or its reciprocal, round to infinity or zero.
template <class T>
inline constexpr T saturating_exponent = T(Encoding<T>::bias + Encoding<T>::fraction_bits + 3);

// Stands for (1 + excess) * 2^exponent.
template <class T>
struct Exponential {
  T excess;
  int exponent;
};

template <class T>
constexpr T small_expm1(T x) {
  return x + (x * x) * exponential_tail(x);
}

template <class T>
TIC_ORDERED constexpr Exponential<T> factored_exp(T x) {
  using K = Constants<T>;
  Rounded<T> doublings = round_product(x, K::log2_e);
  return {small_expm1(x - doublings.value * K::ln2_head - doublings.value * K::ln2_tail),
          doublings.integer()};
}

// exp(x + small), where a sum would round away digits that count.
template <class T>
TIC_ORDERED constexpr Exponential<T> factored_exp(T x, T small) {
  using K = Constants<T>;
  Rounded<T> doublings = round_product(x + small, K::log2_e);
  return {small_expm1(x - doublings.value * K::ln2_head + (small - doublings.value * K::ln2_tail)),
          doublings.integer()};
}

// With --fast-math, results are limited to what one multiplication by a power of two can reach.
template <class T>
constexpr T limit_exponent(T x, T per_doubling) {
  constexpr T lowest = fast_math ? T(-Encoding<T>::bias) : -saturating_exponent<T>;
  constexpr T highest = fast_math ? T(Encoding<T>::bias + 1) : saturating_exponent<T>;
  return limit(x, lowest * per_doubling, highest * per_doubling);
}

template <class T>
TIC_ORDERED constexpr T expand(Exponential<T> power) {
  if constexpr (fast_math)
    return (1 + power.excess) * power_of_two<T>(power.exponent);
  else
    return scale_by_power_of_two(1 + power.excess, power.exponent);
}

template <class T>
constexpr T exponential(T x) {
  T result = nan_if(is_nan(x), expand(factored_exp(limit_exponent(x, Constants<T>::ln2))));
  return fast_math ? or_hardware<Estimated::exp2>(result, x * Constants<T>::log2_e) : result;
}

template <class T>
TIC_ORDERED constexpr T binary_exponential(T x) {
  T limited = limit_exponent(x, T(1));
  Rounded<T> doublings = round_product(limited, T(1));
  T excess = small_expm1((limited - doublings.value) * Constants<T>::ln2);
  T result = nan_if(is_nan(x), expand(Exponential<T>{excess, doublings.integer()}));
  return or_hardware<Estimated::exp2>(result, x);
}

// Works on half the result, because the last power of two that it needs is out of range.
template <class T>
TIC_ORDERED constexpr T exponential_minus_one(T x) {
  constexpr T lowest = -T(Encoding<T>::word_bits), highest = T(Encoding<T>::bias + 1.25f) * Constants<T>::ln2;
  Exponential<T> power = factored_exp(limit(x, lowest, highest));
  T half_scale = power_of_two<T>(power.exponent - 1);
  T result = 2 * (half_scale * power.excess + (half_scale - T(0.5f)));
  return nan_if(is_nan(x), magnitude(x) < Encoding<T>::epsilon / 4 ? x : result);
}

}  // namespace detail

TIC_UNARY_WITH_SLOPE(exp, exponential, y)
TIC_UNARY_WITH_SLOPE(exp2, binary_exponential, y* Constants<T>::ln2)
TIC_UNARY_WITH_SLOPE(expm1, exponential_minus_one, exponential(x))

}  // namespace tic
