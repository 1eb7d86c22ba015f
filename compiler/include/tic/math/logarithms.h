// Logarithms: the exponent, read from the bits, plus log m = 2 atanh((m - 1) / (m + 1)) for the significand
// m.
#pragma once

#include <tic/math/coefficients.h>
#include <tic/math/derivatives.h>
#include <tic/math/estimates.h>
#include <tic/math/extended.h>
#include <tic/math/vec.h>

namespace tic {
namespace detail {

// Replaces `result` where x is not a positive, finite number.
template <class T>
constexpr T finish_logarithm(T x, T result) {
  if constexpr (!fast_math) {
    result = to_bits(x) == Encoding<T>::infinity_bits ? x : result;
    result = nan_if(to_bits(x) > Encoding<T>::infinity_bits, result);
  }
  return is_zero(x) ? -Encoding<T>::infinity : result;
}

// log(1 + f), arranged so that the division's error reaches only a small correction to f.
template <class T>
TIC_ORDERED constexpr T small_log1p(T f) {
  T s = f / (2 + f);
  return f - s * (f - 2 * (s * s) * atanh_tail(s * s));
}

// log(x) + correction for a positive, finite x.
template <class T>
TIC_ORDERED constexpr T corrected_logarithm(T x, T correction) {
  using K = Constants<T>;
  Factored<T> parts = factor(x, K::root_half);
  T doublings = T(parts.exponent);
  return doublings * K::ln2_head +
         (small_log1p(parts.significand - 1) + (doublings * K::ln2_tail + correction));
}

template <class T>
constexpr T logarithm(T x) {
  // Adding a negative zero is no operation at all.
  return finish_logarithm(x, or_hardware<Estimated::log>(corrected_logarithm(x, -T(0)), x));
}

template <class T>
TIC_ORDERED constexpr T logarithm_of_one_plus(T x) {
  T sum = 1 + x;
  T lost = x - (sum - 1);
  T result = finish_logarithm(sum, corrected_logarithm(sum, lost / sum));
  return magnitude(x) < Encoding<T>::epsilon / 4 ? x : result;
}

template <class T>
TIC_ORDERED constexpr T binary_logarithm(T x) {
  Factored<T> parts = factor(x, Constants<T>::root_half);
  T result = T(parts.exponent) + small_log1p(parts.significand - 1) * Constants<T>::log2_e;
  return finish_logarithm(x, or_hardware<Estimated::log2>(result, x));
}

// log2 |x| for a finite, non-zero x, with the 7 (float) or 11 (double) extra bits that pow loses.
template <class T>
TIC_ORDERED constexpr Extended<T> extended_log2(T x) {
  using K = Constants<T>;
  Factored<T> parts = factor(x, K::root_half);
  T f = parts.significand - 1;

  // s = f / (2 + f) = head + tail, with a head so short that its cube is exact.
  T reciprocal = 1 / (2 + f);
  T s = f * reciprocal;
  T head = leading_bits<(Encoding<T>::fraction_bits + 1) / 3>(s);
  Extended<T> split_f = extend(f);
  T tail = (f - 2 * head - head * split_f.head - head * split_f.tail) * reciprocal;

  // 3 atanh s = 3 s + s^3 + 3 s^5 P(s^2).
  T square = s * s;
  T rest =
      3 * tail + (tail * (square + head * (s + head)) + 3 * s * square * square * precise_atanh_tail(square));
  Extended<T> series = add(3 * head, Extended<T>{head * head * head, rest});
  return add(T(parts.exponent), multiply(series, {K::two_thirds_log2_e_head, K::two_thirds_log2_e_tail}));
}

// The extra bits make the logarithm of a power of ten exact.
template <class T>
TIC_ORDERED constexpr T decimal_logarithm(T x) {
  Extended<T> result = multiply(extended_log2(x), {Constants<T>::log10_2_head, Constants<T>::log10_2_tail});
  return finish_logarithm(x, result.head + result.tail);
}

}  // namespace detail

TIC_UNARY_WITH_SLOPE(log, logarithm, 1 / x)
TIC_UNARY_WITH_SLOPE(log2, binary_logarithm, Constants<T>::log2_e / x)
TIC_UNARY_WITH_SLOPE(log10, decimal_logarithm, T(0.4342944819032518) / x)
TIC_UNARY_WITH_SLOPE(log1p, logarithm_of_one_plus, 1 / (1 + x))

}  // namespace tic
