// A multiply-add that rounds once. It works on integers, because not every target can be made to fuse.
#pragma once

#include <tic/math/word_pairs.h>

namespace tic::detail {

// The significand as an integer whose top bit is `headroom` bits below the word's.
template <class T>
constexpr Unsigned<T> aligned_significand(Factored<T> parts, int headroom) {
  using Bits = Encoding<T>;
  return (to_bits(parts.significand) << (Bits::word_bits - 1 - Bits::fraction_bits) | Bits::sign_mask) >>
         headroom;
}

// The T nearest to a number whose leading bit, the top one of `digits`, stands for 2^exponent.
template <class T>
constexpr T round_digits(Unsigned<T> digits, int exponent) {
  using Bits = Encoding<T>;
  using Word = Unsigned<T>;
  int biased = exponent + Bits::bias;
  int dropped = Bits::word_bits - 1 - Bits::fraction_bits + greater(1 - biased, 0);
  WordPair<Word> split = shift_right_sticky(WordPair<Word>{digits, 0}, dropped);
  bool rounds_up = (split.low | (split.high & 1)) > Bits::sign_mask;
  // The leading bit adds one to the exponent, and so may the rounding.
  Word bits = (Word(greater(biased - 1, 0)) << Bits::fraction_bits) + split.high + Word(rounds_up);
  return from_bits<T>(exponent > Bits::bias ? Bits::infinity_bits : bits);
}

// For an f16 result the float is rounded to odd, which a second rounding cannot spoil.
template <bool ToOdd, class T>
TIC_ORDERED constexpr T fused_multiply_add(T a, T b, T c) {
  using Bits = Encoding<T>;
  using Word = Unsigned<T>;
  if (is_zero(a) || is_zero(b) || !is_finite(a) || !is_finite(b)) return a * b + c;
  if (!is_finite(c)) return c;

  // Both terms start two or three bits below the top of a pair of words.
  Factored<T> first = factor(a), second = factor(b), third = factor(c);
  Word x = aligned_significand(first, 0), y = aligned_significand(second, 2);
  int of_product = first.exponent + second.exponent + 1;
  int of_addend = is_zero(c) ? of_product : third.exponent;
  int exponent = greater(of_product, of_addend);
  WordPair<Word> product{multiply_high(x, y), x * y},
      addend{is_zero(c) ? 0 : aligned_significand(third, 2), 0};
  product = shift_right_sticky(product, exponent - of_product);
  addend = shift_right_sticky(addend, exponent - of_addend);

  Word product_sign = sign_bit(a) ^ sign_bit(b);
  WordPair<Word> sum = add_pairs(product, negate_if(product_sign != sign_bit(c), addend));
  Word flipped = sum.high & Bits::sign_mask;
  sum = negate_if(flipped != 0, sum);
  if ((sum.high | sum.low) == 0) return 0;

  bool is_short = sum.high == 0;
  Word high = is_short ? sum.low : sum.high, low = is_short ? 0 : sum.low;
  int zeros = count_leading_zeros(high);
  Word digits = straddle(high, low, zeros) | Word(low << zeros != 0);
  if constexpr (ToOdd) digits = (digits >> 8 | Word((digits & 0xff) != 0)) << 8;
  exponent += 2 - zeros - (is_short ? Bits::word_bits : 0);
  return flip_sign(round_digits<T>(digits, exponent), product_sign ^ flipped);
}

}  // namespace tic::detail
