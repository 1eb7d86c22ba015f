// Division of floats with a whole quotient. The remainder is exact for any ratio of the arguments.
#pragma once

#include <tic/math/derivatives.h>
#include <tic/math/extended.h>
#include <tic/math/primitives.h>
#include <tic/math/vec.h>

namespace tic {
namespace detail {

enum class Quotient { toward_zero, away_from_zero, nearest };

// Of two magnitudes. The compiler drops the members that a caller does not use.
template <class T>
struct Division {
  T rest, quotient;
  Unsigned<T> low_bits;  // of the quotient, even where T cannot hold it
};

// A quotient this short has an exact product with either half of the divisor.
template <class T>
inline constexpr int digit_bits = (Encoding<T>::fraction_bits + 1) / 2 - 2;

// The remainder is exact but may be negative, so the reciprocal need only be near.
template <class T>
TIC_ORDERED constexpr Division<T> divide_short(T dividend, T divisor, T reciprocal) {
  Extended<T> halves = extend(divisor);
  T digit = round_to_even(dividend * reciprocal);
  return {dividend - digit * halves.head - digit * halves.tail, digit, Unsigned<T>(int(digit))};
}

// Moves the quotient by one if it is not rounded as asked.
template <class T>
TIC_ORDERED constexpr Division<T> settle(Division<T> division, T divisor, Quotient rounding) {
  bool moves = rounding == Quotient::toward_zero ? division.rest < 0 : division.rest > 0;
  bool grows = rounding == Quotient::away_from_zero;
  if (rounding == Quotient::nearest) {
    T twice = 2 * magnitude(division.rest);
    moves = twice > divisor || (twice == divisor && (division.low_bits & 1) != 0);
    grows = division.rest > 0;
  }
  Division<T> moved{division.rest - (grows ? divisor : -divisor), division.quotient + T(grows ? 1 : -1),
                    division.low_bits + Unsigned<T>(grows ? 1 : -1)};
  return moves ? moved : division;
}

// Long division of the significands, where a >= b.
template <class T>
TIC_ORDERED constexpr Division<T> divide_long(T a, T b, bool is_defined, Quotient rounding) {
  Factored<T> dividend = factor(a), divisor = factor(b);
  T reciprocal = 1 / divisor.significand;
  int length = is_defined ? dividend.exponent - divisor.exponent : 0, bits_left = length;
  Division<T> division{dividend.significand, 0, 0};
  do {
    int bits = lesser(bits_left, digit_bits<T>);
    Division<T> next = divide_short(division.rest * power_of_two<T>(bits), divisor.significand, reciprocal);
    division = {next.rest, 0, (division.low_bits << bits) + next.low_bits};
    bits_left -= bits;
  } while (bits_left > 0);
  division = settle(division, divisor.significand, rounding);
  bool fits_word = is_defined && length < Encoding<T>::word_bits - 2;
  return {nan_if(!is_defined, scale_by_power_of_two(division.rest, divisor.exponent)),
          fits_word ? T(Choose<sizeof(T) == 4, i32, i64>(division.low_bits)) : a / b, division.low_bits};
}

// |x| == quotient * |y| + rest. Only a rest whose quotient is rounded away from zero can be inexact.
template <class T>
TIC_ORDERED constexpr Division<T> divide_whole(T x, T y, Quotient rounding) {
  T a = magnitude(x), b = magnitude(y);
  bool is_smaller = to_bits(a) < to_bits(b);
  bool is_short = to_bits(a) < to_bits(b) + (Unsigned<T>(digit_bits<T>) << Encoding<T>::fraction_bits);
  Division<T> untouched{a, 0, 0};
  if (TIC_EXPECT(is_short && is_moderate(b), 1)) {
    Division<T> division = divide_short(a, b, 1 / b);
    return settle(is_smaller ? untouched : division, b, rounding);
  }
  bool is_defined = is_finite(a) && !is_zero(b) && !is_nan(b);
  return is_smaller && is_defined ? settle(untouched, b, rounding) : divide_long(a, b, is_defined, rounding);
}

template <class T>
constexpr T truncated_remainder(T x, T y) {
  return with_sign_of(divide_whole(x, y, Quotient::toward_zero).rest, x);
}

// With the quotient rounded down, and with the signs of the arguments put back.
template <class T>
TIC_ORDERED constexpr Division<T> divide_down(T x, T y) {
  Unsigned<T> signs = sign_bit(x) ^ sign_bit(y);
  Division<T> division = divide_whole(x, y, signs != 0 ? Quotient::away_from_zero : Quotient::toward_zero);
  division = {with_sign_of(division.rest, y), flip_sign(division.quotient, signs), 0};
  TIC_DERIVATIVE(division, Division<T>{take_change(x) - take_change(y) * division.quotient, 0, 0});
  return division;
}

}  // namespace detail

TIC_BINARY_WITH_SLOPES(fmod, truncated_remainder, 1, round_to_even((y - a) / b))

}  // namespace tic
