// fmod, which is exact for any ratio of its arguments.
#pragma once

#include <tic/math/derivatives.h>
#include <tic/math/extended.h>
#include <tic/math/primitives.h>
#include <tic/math/vec.h>

namespace tic {
namespace detail {

// Long division of the significands, by digits short enough that every product and difference is exact.
// The loop runs once for ratios below 2^10 (float) or 2^24 (double).
template <class T>
TIC_ORDERED constexpr T truncated_remainder(T x, T y) {
  constexpr int digit_bits = (Encoding<T>::fraction_bits + 1) / 2 - 2;
  Factored<T> dividend = factor(x), divisor = factor(y);
  Extended<T> halves = extend(divisor.significand);
  T reciprocal = 1 / divisor.significand;
  bool defined = is_finite(x) && !is_zero(y) && !is_nan(y);

  T rest = dividend.significand;
  int bits_left = defined ? greater(dividend.exponent - divisor.exponent, 0) : 0;
  do {
    int bits = lesser(bits_left, digit_bits);
    T shifted = rest * power_of_two<T>(bits);
    T digit = round_to_even(shifted * reciprocal);
    rest = shifted - digit * halves.head - digit * halves.tail;
    bits_left -= bits;
  } while (bits_left > 0);

  rest = rest < 0 ? rest + divisor.significand : rest;
  T result = with_sign_of(scale_by_power_of_two(rest, divisor.exponent), x);
  return nan_if(!defined, magnitude_bits(x) < magnitude_bits(y) ? x : result);
}

}  // namespace detail

TIC_BINARY_WITH_SLOPES(fmod, truncated_remainder, 1, round_to_even((y - a) / b))

}  // namespace tic
