// The circular functions and their inverses.
#pragma once

#include <tic/math/angle_reduction.h>
#include <tic/math/derivatives.h>
#include <tic/math/estimates.h>
#include <tic/math/vec.h>

namespace tic {
namespace detail {

template <class T>
constexpr T small_sine(T x) {
  return x + x * (x * x) * sine_tail(x * x);
}

template <class T>
constexpr T small_cosine(T x) {
  return 1 + (x * x) * cosine_tail(x * x);
}

// The sine of `radians` plus the quarter turns. It evaluates both polynomials, as a vector of lanes must
// anyway, so the sine and the cosine of one angle share nearly all their work.
template <class T>
constexpr T sine_in_quadrant(T radians, Unsigned<T> quarter_turns) {
  T sine = small_sine(radians), cosine = small_cosine(radians);
  return flip_sign((quarter_turns & 1) != 0 ? cosine : sine, quarter_turns << (Encoding<T>::word_bits - 2));
}

// For --fast-math: half turns leave one polynomial to evaluate, and the error is small only in absolute
// terms.
template <bool Cosine, class T>
TIC_ORDERED constexpr T fast_wave(T angle) {
  Rounded<T> halves = round_product(angle, Constants<T>::one_over_pi);
  T x = angle - halves.value * Constants<T>::pi_head - halves.value * Constants<T>::pi_tail;
  // What is left of a far angle is noise. Without the exponent's top bit it is below 2, and up to there
  // both polynomials stay within [-1, 1], fused or not.
  x = from_bits<T>(to_bits(x) & ~(Encoding<T>::sign_mask >> 1));
  Unsigned<T> sign = halves.low_bits << (Encoding<T>::word_bits - 1);
  if constexpr (Cosine) {
    return flip_sign(1 + (x * x) * wide_cosine_tail(x * x), sign);
  } else {
    x = flip_sign(x, sign);
    return x + x * (x * x) * wide_sine_tail(x * x);
  }
}

template <class T>
constexpr T sine(T x) {
  if constexpr (fast_math && sizeof(T) == 4) {
    return or_hardware<Estimated::sin>(fast_wave<false>(x), x);
  } else {
    ReducedAngle<T> angle = reduce_angle(magnitude(x));
    return flip_sign(sine_in_quadrant(angle.radians, angle.quarter_turns), to_bits(x));
  }
}

template <class T>
constexpr T cosine(T x) {
  if constexpr (fast_math && sizeof(T) == 4) {
    return or_hardware<Estimated::cos>(fast_wave<true>(x), x);
  } else {
    ReducedAngle<T> angle = reduce_angle(magnitude(x));
    return sine_in_quadrant(angle.radians, angle.quarter_turns + 1);
  }
}

template <class T>
constexpr T tangent(T x) {
  ReducedAngle<T> angle = reduce_angle(magnitude(x));
  T sine = small_sine(angle.radians), cosine = small_cosine(angle.radians);
  bool odd = (angle.quarter_turns & 1) != 0;
  return flip_sign((odd ? -cosine : sine) / (odd ? sine : cosine), to_bits(x));
}

// The asin of |x| up to 1/2. Beyond that the series is slow, and this is half the acos of |x| instead.
template <class T>
constexpr T folded_arcsine(T x, bool beyond_half) {
  T square = beyond_half ? (1 - magnitude(x)) * T(0.5f) : x * x;
  T root = square_root(square);
  T small = beyond_half ? root : magnitude(x);
  return nan_if(magnitude_bits(x) > Encoding<T>::one_bits, small + small * square * arcsine_tail(square));
}

template <class T>
constexpr T arcsine(T x) {
  bool beyond_half = magnitude(x) > T(0.5f);
  T folded = folded_arcsine(x, beyond_half);
  return with_sign_of(beyond_half ? Constants<T>::pi * T(0.5f) - 2 * folded : folded, x);
}

template <class T>
constexpr T arccosine(T x) {
  bool beyond_half = magnitude(x) > T(0.5f);
  T folded = with_sign_of(folded_arcsine(x, beyond_half), x);
  T start = beyond_half ? (x < 0 ? Constants<T>::pi : T(0)) : Constants<T>::pi * T(0.5f);
  return start + (beyond_half ? 2 * folded : -folded);
}

template <class T>
constexpr T angle_of_point(T y, T x) {
  T across = magnitude(x), up = magnitude(y);
  T shorter = lesser(across, up), longer = greater(across, up);
  T slope = shorter / (longer == 0 ? T(1) : longer);
  if constexpr (!fast_math) slope = is_infinite(shorter) ? T(1) : slope;
  T angle = slope + slope * (slope * slope) * arctangent_tail(slope * slope);

  // Unfolds the first octant with one addition, so with one rounding.
  bool steep = across < up, leftward = sign_bit(x) != 0;
  T start = steep ? Constants<T>::pi * T(0.5f) : leftward ? Constants<T>::pi : T(0);
  return nan_if(is_nan(x) || is_nan(y), with_sign_of(start + (steep != leftward ? -angle : angle), y));
}

template <class T>
constexpr T arctangent(T x) {
  return angle_of_point(x, T(1));
}

// x / (x^2 + y^2), or zero at the origin and at infinity.
template <class T>
TIC_ORDERED constexpr T over_square_radius(T x, T y) {
  Unsigned<T> larger = greater(magnitude_bits(x), magnitude_bits(y));
  T down = scaling_for<T>(larger).down, a = x * down, b = y * down;
  return larger == 0 || larger == Encoding<T>::infinity_bits ? T(0) : a / (a * a + b * b) * down;
}

}  // namespace detail

TIC_UNARY_WITH_SLOPE(sin, sine, cosine(x))
TIC_UNARY_WITH_SLOPE(cos, cosine, -sine(x))
TIC_UNARY_WITH_SLOPE(tan, tangent, 1 + y * y)
TIC_UNARY_WITH_SLOPE(asin, arcsine, 1 / square_root((1 - x) * (1 + x)))
TIC_UNARY_WITH_SLOPE(acos, arccosine, -1 / square_root((1 - x) * (1 + x)))
TIC_UNARY_WITH_SLOPE(atan, arctangent, fast_math ? 1 / (1 + x * x) : over_square_radius(T(1), x))
TIC_BINARY_WITH_SLOPES(atan2, angle_of_point, over_square_radius(b, a), -over_square_radius(a, b))

}  // namespace tic
