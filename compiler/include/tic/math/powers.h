// pow, cbrt and hypot.
#pragma once

#include <tic/math/derivatives.h>
#include <tic/math/exponentials.h>
#include <tic/math/logarithms.h>

namespace tic {
namespace detail {

// 2^x with little more error than the final rounding, so that a power that T can hold comes out exact.
template <class T>
TIC_ORDERED constexpr T extended_exp2(Extended<T> x) {
  using K = Constants<T>;
  T rough = x.head + x.tail;
  bool in_range = magnitude(rough) < saturating_exponent<T>;
  Rounded<T> doublings = round_product(limit(rough, -saturating_exponent<T>, saturating_exponent<T>), T(1));
  Extended<T> fraction{in_range ? x.head - doublings.value : T(0), in_range ? x.tail : T(0)};

  Extended<T> natural = multiply(add(T(0), fraction), {K::ln2_head, K::ln2_tail});
  T r = natural.head + natural.tail;
  T sum = 1 + natural.head;
  T rest = 1 - sum + natural.head + natural.tail + (r * r) * exponential_tail(r);
  return scale_by_power_of_two(sum + rest, doublings.integer());
}

// |x|^y.
template <class T>
constexpr T power_of_magnitude(T x, T y) {
  if constexpr (fast_math) {
    return binary_exponential(y * binary_logarithm(magnitude(x)));
  } else {
    // An exponent this large already takes every base but 1 out of range.
    constexpr T huge = 4096 / Encoding<T>::epsilon;
    T result = extended_exp2(multiply(extended_log2(x), extend(limit(y, -huge, huge))));
    T extreme = is_zero(x) == (sign_bit(y) != 0) ? Encoding<T>::infinity : T(0);
    return is_zero(x) || is_infinite(x) ? extreme : result;
  }
}

template <class T>
constexpr T power(T x, T y) {
  // These exponents are usually constants, and then nothing else is left to run.
  if (y == 2) return x * x;
  if (y == 3) return x * x * x;
  if (y == 4) return (x * x) * (x * x);

  bool whole = round_down(y) == y, odd = whole && round_down(y * T(0.5f)) != y * T(0.5f);
  T result = flip_sign(power_of_magnitude(x, y), odd ? to_bits(x) : 0);
  bool negative = sign_bit(x) != 0 && !is_zero(x) && is_finite(x);
  result = nan_if((negative && !whole) || is_nan(x) || is_nan(y), result);
  return is_zero(y) || to_bits(x) == Encoding<T>::one_bits ? T(1) : result;
}

// By x, of `result`, which is x^y. x^(y - 1) alone can leave the range, and y - 1 rounds.
template <class T>
TIC_ORDERED constexpr T power_slope(T x, T y, T result) {
  if (y == 2) return 2 * x;
  if (y == 3) return 3 * (x * x);
  if (y == 4) return 4 * (x * x * x);
  if (is_normal(result) && is_within(x, Encoding<T>::bias - 1) && !is_zero(y))
    return magnitude(y) < 1 && magnitude(x) < 1 ? y / x * result : y * (result / x);
  return y == 0 ? T(0) : y * power(x, y - 1);
}

// One step of Newton's method toward the cube root of `cube`.
template <class T>
TIC_ORDERED constexpr T refine_cube_root(T root, T cube) {
  constexpr T third = T(1) / 3;
  return root + (cube - root * root * root) * third / (root * root);
}

template <class T>
constexpr T cube_root(T x) {
  Factored<T> parts = factor(x);
  // The offset keeps the dividend positive, so that the quotient rounds down.
  constexpr int offset = 400;
  u32 shifted = u32(parts.exponent + 3 * offset), left_over = shifted % 3;
  T cube = parts.significand * power_of_two<T>(int(left_over));
  T root = cube_root_estimate(parts.significand) * (left_over == 0   ? T(1)
                                                    : left_over == 1 ? Constants<T>::cbrt2
                                                                     : Constants<T>::cbrt4);
  root = refine_cube_root(root, cube);
  if constexpr (sizeof(T) == 8) root = refine_cube_root(root, cube);
  root = with_sign_of(root * power_of_two<T>(int(shifted / 3) - offset), x);
  return is_zero(x) || !is_finite(x) ? x : root;
}

template <class T>
TIC_ORDERED constexpr T hypotenuse(T x, T y) {
  Scaling<T> scaling = scaling_for<T>(greater(magnitude_bits(x), magnitude_bits(y)));
  T a = x * scaling.down, b = y * scaling.down;
  T result = nan_if(is_nan(x) || is_nan(y), square_root(a * a + b * b) * scaling.up);
  if constexpr (!fast_math) result = is_infinite(x) || is_infinite(y) ? Encoding<T>::infinity : result;
  return result;
}

// By x. The hypotenuse itself may be too large or too small to divide by.
template <class T>
TIC_ORDERED constexpr T hypotenuse_slope(T x, T y) {
  Unsigned<T> larger = greater(magnitude_bits(x), magnitude_bits(y));
  T down = scaling_for<T>(larger).down, a = x * down, b = y * down;
  return larger == 0 ? T(0) : a / square_root(a * a + b * b);
}

}  // namespace detail

TIC_BINARY_WITH_SLOPES(pow, power, power_slope(a, b, y), a > 0 ? y * logarithm(a) : T(0))
TIC_UNARY_WITH_SLOPE(cbrt, cube_root, 1 / (3 * y * y))
TIC_BINARY_WITH_SLOPES(hypot, hypotenuse, hypotenuse_slope(a, b), hypotenuse_slope(b, a))

}  // namespace tic
