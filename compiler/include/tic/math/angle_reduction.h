// Takes whole quarter turns out of an angle, keeping the remainder's relative accuracy for any finite input.
#pragma once

#include <tic/math/coefficients.h>
#include <tic/math/word_pairs.h>

namespace tic::detail {

template <class T>
struct ReducedAngle {
  T radians;                  // in [-pi/4, pi/4]
  Unsigned<T> quarter_turns;  // only the lowest two bits count
};

// Payne and Hanek's method: multiplies the significand, in fixed point, by only those bits of 1 / (2 pi)
// that neither give whole turns nor are too small to matter.
template <class T>
[[gnu::cold]] constexpr ReducedAngle<T> reduce_far_angle(T angle) {
  using Bits = Encoding<T>;
  using Word = Unsigned<T>;
  constexpr int width = Bits::word_bits;
  Word significand = (to_bits(angle) & Bits::fraction_mask) + Bits::fraction_mask + 1;
  u32 skipped =
      u32(magnitude_bits(angle) >> Bits::fraction_bits) - (Bits::bias + Bits::fraction_bits - width);
  auto window = [index = int(skipped / width), shift = int(skipped % width)](int word) {
    return straddle(Constants<T>::turns_per_radian[index + word],
                    Constants<T>::turns_per_radian[index + word + 1], shift);
  };

  // The fraction of a turn, in two words.
  Word carried = multiply_high(significand, window(2));
  Word low = significand * window(1) + carried;
  Word high = significand * window(0) + multiply_high(significand, window(1)) + Word(low < carried);

  // The distance to the nearest quarter turn. No float or double is so close to one that `upper` is zero.
  Word past_middle = high >> (width - 3) & 1;
  Word upper = straddle(high, low, 2) ^ (0 - past_middle), lower = low << 2 ^ (0 - past_middle);
  int zeros = count_leading_zeros(upper);
  Word product = multiply_high(straddle(upper, lower, zeros), Constants<T>::eighth_pi_in_fixed_point);
  T radians = T(Choose<width == 32, i32, i64>(product)) * power_of_two<T>(2 - width - zeros);
  return {is_finite(angle) ? flip_sign(radians, past_middle << (width - 1)) : Bits::not_a_number,
          (high >> (width - 2)) + past_middle};
}

// Cody and Waite's method, for an angle with no sign bit.
template <class T>
TIC_ORDERED constexpr ReducedAngle<T> reduce_angle(T angle) {
  using K = Constants<T>;
  constexpr T two_over_pi = 2 * K::one_over_pi;
  Rounded<T> quarters = round_product(angle, two_over_pi);
  T k = quarters.value;
  ReducedAngle<T> reduced{angle - k * K::half_pi_1 - k * K::half_pi_2 - k * K::half_pi_3 - k * K::half_pi_4,
                          quarters.low_bits};
  // What is left of a far angle is noise, which must not take a sine out of [-1, 1].
  if constexpr (fast_math)
    reduced.radians = limit(reduced.radians, T(-1), T(1));
  else if (TIC_EXPECT(to_bits(angle) > to_bits(K::largest_near_angle), 0))
    reduced = reduce_far_angle(angle);
  return reduced;
}

}  // namespace tic::detail
