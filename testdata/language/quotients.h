// Division and square root against long-hand arithmetic on integers. Results are compared by their bits,
// since a device may take a subnormal for zero.
#pragma once

#include "hidden.h"

#ifndef SAMPLES
#define SAMPLES 512
#endif

template <class T>
struct LongHand {
  using Word = tic::detail::Unsigned<T>;
  static constexpr int fraction_bits = sizeof(T) == 4 ? 23 : 52, bias = sizeof(T) == 4 ? 127 : 1023;
  static constexpr Word one = Word(1) << fraction_bits, infinity = Word(2 * bias + 1) << fraction_bits;
  static constexpr Word sign = infinity + one, not_a_number = infinity + 1;

  static Word bits(T x) {
    Word word = tic::bit_cast<Word>(x);
    return (word & ~sign) > infinity ? not_a_number : word;
  }

  // A number above zero is significand * 2^(exponent - fraction_bits), with the leading bit at `one`.
  struct Parts {
    Word significand;
    int exponent;

    explicit Parts(Word magnitude) {
      int shift = tic::max(tic::countl_zero(magnitude) - tic::countl_zero(one), 0);
      significand = (magnitude << shift & (one - 1)) | one;
      exponent = tic::max(int(magnitude >> fraction_bits), 1) - bias - shift;
    }
  };

  static Word quotient(Word a, Word b) {
    Word negative = (a ^ b) & sign;
    a &= ~sign, b &= ~sign;
    if (a > infinity || b > infinity || (a == b && (a == 0 || a == infinity))) return not_a_number;
    if (a == 0 || b == infinity) return negative;
    if (b == 0 || a == infinity) return negative | infinity;
    Parts x(a), y(b);
    if (x.significand < y.significand) x.significand *= 2, --x.exponent;
    int field = x.exponent - y.exponent + bias;
    if (field > 2 * bias) return negative | infinity;
    Word digits = 0, rest = x.significand;
    for (int left = fraction_bits + 1 + tic::min(field, 1); left > 0; --left) {
      bool fits = rest >= y.significand;
      digits = 2 * digits + fits;
      rest = 2 * (fits ? rest - y.significand : rest);
    }
    digits = (digits + (rest != 0 || (digits & 2) != 0)) / 2;
    return negative | ((Word(tic::max(field, 1) - 1) << fraction_bits) + digits);
  }

  static Word root(Word a) {
    if (a == 0 || a == sign || a == infinity) return a;
    if (a > infinity) return not_a_number;
    Parts x(a);
    Word digits = 0, rest = x.significand << (1 + (x.exponent & 1));
    for (Word bit = 2 * one; bit != 0; bit >>= 1, rest *= 2)
      if (2 * digits + bit <= rest) rest -= 2 * digits + bit, digits += bit;
    return (Word((x.exponent >> 1) + bias - 1) << fraction_bits) + (digits + 1) / 2;
  }

  // Exponents and fractions are often at an end of their range, and fractions short, which makes ties.
  static T sample() {
    auto below = [](tic::u32 limit) { return int(tic::random<tic::u32>() % limit); };
    int kind = below(8), field = below(2 * bias + 2), near = below(4);
    field = kind < 2    ? 0
            : kind == 2 ? near
            : kind == 3 ? 2 * bias + 1 - near
            : kind < 6  ? bias + near
                        : field;
    Word fraction = tic::random<Word>() % one;
    int style = below(8), shift = below(fraction_bits + 1);
    if (style < 4) fraction = style < 2 ? fraction << shift & (one - 1) : fraction >> shift;
    fraction = style == 3 ? one - 1 - fraction : style == 4 ? 0 : fraction;
    return tic::bit_cast<T>(Word((below(4) == 0 ? sign : 0) | Word(field) << fraction_bits | fraction));
  }

  static void check_quotient(T a, T b) {
    Word expected = quotient(bits(a), bits(b));
    tic::check(bits(a / b) == expected, "{} / {} gave {}, not {}", a, b, a / b, tic::bit_cast<T>(expected));
  }

  static void check_samples() {
    for (int i : tic::range(SAMPLES)) {
      T a = sample(), b = sample();
      check_quotient(a, b);
      tic::check(bits(tic::sqrt(a)) == root(bits(a)), "sqrt({}) gave {}", a, tic::sqrt(a));
    }
  }

  static void check_constant_operands() {
    for (int i : tic::range(SAMPLES / 4)) {
      T a = sample();
      check_quotient(a, 41);
      check_quotient(1, a);
    }
  }

  static void check_whole_numbers() {
    for (int k : tic::range(1, 200)) {
      T x = T(k), large = x * T(1e36f);
      tic::check(x / T(k + zero[]) == 1 && large / hidden(large) == 1 && int(x * 41 / 41) == k, "{}", k);
      tic::check(tic::sqrt(x * x) == x, "sqrt({} squared)", k);
    }
  }
};
