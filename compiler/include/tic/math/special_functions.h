// The error function and the gamma function, for <tic/math/c_library.h>.
#pragma once

#include <tic/math.h>
#include <tic/math/special_coefficients.h>

namespace tic::detail {

// exp(-x^2) for x >= 0, with a square that does not round.
template <class T>
TIC_ORDERED constexpr Exponential<T> factored_bell(T x) {
  Extended<T> halves = extend(x);
  return factored_exp(-(halves.head * halves.head), -(halves.tail * (x + halves.head)));
}

// Beyond this, exp(-x^2) rounds to zero.
template <class T>
inline constexpr T end_of_bell = sizeof(T) == 4 ? 11 : 28;

// For x >= 1/2.
template <class T>
TIC_ORDERED constexpr T far_erfc(T x) {
  x = lesser(x, end_of_bell<T>);
  Exponential<T> bell = factored_bell(x);
  T excess = erfc_tail((x - 3) / (x + 3));
  return scale_by_power_of_two((1 + (excess + bell.excess * (1 + excess))) / (1 + 2 * x), bell.exponent);
}

template <class T>
TIC_ORDERED constexpr T error_function(T x) {
  if (magnitude_bits(x) < Encoding<T>::one_bits) return with_sign_of(x + x * erf_tail(x * x), x);
  return nan_if(is_nan(x), with_sign_of(1 - far_erfc(magnitude(x)), x));
}

template <class T>
TIC_ORDERED constexpr T complementary_error_function(T x) {
  if (magnitude_bits(x) < to_bits(T(0.5f))) return 1 - x - x * erf_tail(x * x);
  T far = far_erfc(magnitude(x));
  return nan_if(is_nan(x), sign_bit(x) != 0 ? 2 - far : far);
}

template <class T>
constexpr T error_function_slope(T x) {
  constexpr T two_over_root_pi = T(1.1283791670955126);
  Exponential<T> bell = factored_bell(lesser(magnitude(x), end_of_bell<T>));
  return scale_by_power_of_two(two_over_root_pi * (1 + bell.excess), bell.exponent);
}

// gamma(x) is exp(logarithm) times the product or, below 3/2, over it.
template <class T>
struct ShiftedGamma {
  Extended<T> logarithm, product;
  bool divides;
};

// Takes x to within 1/2 of 2 by gamma(x + 1) == x gamma(x), one loop trip for each step.
template <class T>
TIC_ORDERED constexpr ShiftedGamma<T> shift_gamma(T x, T first_factor) {
  constexpr T slope = T(27) / 64;
  T whole = round_to_even(x), fraction = x - whole;
  Extended<T> halves = extend(fraction), product{first_factor, 0};
  for (int k = lesser(int(whole), 2); k < greater(int(whole), 2); ++k)
    product = add(T(0), multiply(product, add(T(k), halves)));
  return {
      {slope * halves.head, slope * halves.tail + fraction * log_gamma_tail(fraction)}, product, whole < 2};
}

template <class T>
constexpr bool is_gamma_pole(T x) {
  return is_zero(x) || (sign_bit(x) != 0 && magnitude_bits(x) >= Encoding<T>::one_bits && round_down(x) == x);
}

template <class T>
TIC_ORDERED constexpr T gamma_function(T x) {
  using Bits = Encoding<T>;
  // Beyond this the result is zero or infinite.
  constexpr T reach = sizeof(T) == 4 ? 44 : 186;
  if (magnitude_bits(x) < to_bits(Bits::epsilon / 4))
    return is_zero(x) ? with_sign_of(Bits::infinity, x) : 1 / x;
  if (is_nan(x) || is_gamma_pole(x)) return Bits::not_a_number;
  if (x > reach) return Bits::infinity;
  if (x < -reach) return flip_sign(T(0), round_down(x / 2) == round_down(x) / 2 ? 0 : Bits::sign_mask);

  // The product for a subnormal result would overflow.
  int doublings = magnitude(x) > 16 ? Bits::bias / 2 : 0;
  ShiftedGamma<T> shifted = shift_gamma(x, power_of_two<T>(-doublings));
  T excess = small_expm1(shifted.logarithm.head + shifted.logarithm.tail);
  T product = shifted.product.head + shifted.product.tail;
  if (shifted.divides) return (1 + excess) / product * power_of_two<T>(-doublings);
  return (shifted.product.head + (shifted.product.tail + product * excess)) * power_of_two<T>(doublings);
}

// log |x| for a finite, non-zero x, with a short head.
template <class T>
TIC_ORDERED constexpr Extended<T> extended_log(T x) {
  return add(T(0), multiply(extended_log2(x), {Constants<T>::ln2_head, Constants<T>::ln2_tail}));
}

// Stirling's series, for x >= 12.
template <class T>
TIC_ORDERED constexpr T far_log_gamma(T x) {
  constexpr T half_log_two_pi_less_half = T(0.41893853320467274);
  T r = 1 / x, z = r * r;
  T series = T(1) / 1188 - z * (T(691) / 360360);
  series = T(1) / 12 - z * (T(1) / 360 - z * (T(1) / 1260 - z * (T(1) / 1680 - z * series)));
  Extended<T> log_x = extended_log(x);
  return (x - T(0.5f)) * (log_x.head - 1 + log_x.tail) + (half_log_two_pi_less_half + r * series);
}

// Of the distance from x to the nearest integer.
template <class T>
struct HalfTurn {
  T sine, cosine;

  constexpr explicit HalfTurn(T x) : sine(0), cosine(0) {
    T half = (x - round_to_even(x)) * (Constants<T>::pi / 2);
    T s = small_sine(half), c = small_cosine(half);
    sine = 2 * s * c;
    cosine = (c - s) * (c + s);
  }
};

template <class T>
TIC_ORDERED constexpr T log_gamma(T x) {
  if (is_nan(x)) return x;
  if (is_infinite(x) || is_gamma_pole(x)) return Encoding<T>::infinity;
  if (x > 12 || x < -32) {
    T far = far_log_gamma(magnitude(x));
    return x > 0 ? far : logarithm(Constants<T>::pi / magnitude(x * HalfTurn<T>(x).sine)) - far;
  }
  // The recurrence keeps the digits that a difference of two logarithms would lose near the zeros.
  ShiftedGamma<T> shifted = shift_gamma(x, T(1));
  bool is_tiny = magnitude_bits(x) < to_bits(Encoding<T>::epsilon / 4);
  T product = is_tiny ? x : shifted.product.head + shifted.product.tail;
  T lost = is_tiny ? T(0) : (shifted.product.head - product + shifted.product.tail) / product;
  Extended<T> log_product = extended_log(product);
  T sign = shifted.divides ? -1 : 1;
  T result = (shifted.logarithm.head + sign * log_product.head) +
             (shifted.logarithm.tail + sign * (log_product.tail + lost));
  return x == 1 || x == 2 ? T(0) : result;
}

// The slope of log_gamma: by reflection for a negative x, then by recurrence up to where its series is good.
template <class T>
TIC_ORDERED constexpr T digamma(T x) {
  constexpr int steps = sizeof(T) == 4 ? 4 : 14;
  T y = x < 0 ? 1 - x : x, skipped = 0;
  for (int k = steps - 1; k >= 0; --k) skipped += 1 / (y + T(k));
  T r = 1 / (y + steps), z = r * r;
  T series = T(1) / 12 - z * (T(1) / 120 - z * (T(1) / 252 - z * (T(1) / 240 - z * (T(1) / 132))));
  T result = logarithm(y + steps) - (r / 2 + z * series + skipped);
  HalfTurn<T> turn(x);
  return x < 0 ? result - Constants<T>::pi * turn.cosine / turn.sine : result;
}

}  // namespace tic::detail
