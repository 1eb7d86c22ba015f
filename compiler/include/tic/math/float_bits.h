// The encoding of float and double. Special values are recognised by their bits, because GPU compilers fold
// floating-point tests for NaN away.
#pragma once

#include <tic/math/scalars.h>

// Forbids reassociating a function's own operations. They may still fuse, so the library's exact arithmetic
// multiplies only numbers short enough to have an exact product.
#ifdef __TIC__
#define TIC_ORDERED [[clang::annotate("tic.ordered")]]
#elif defined(__ASSOCIATIVE_MATH__) && !defined(__clang__)
#define TIC_ORDERED __attribute__((optimize("no-unsafe-math-optimizations")))
#else
#define TIC_ORDERED
#endif

namespace tic::detail {

#ifdef __TIC_FAST_MATH__
inline constexpr bool fast_math = true;
#else
inline constexpr bool fast_math = false;
#endif

template <class T>
struct Encoding {
  using Word = Unsigned<T>;
  static constexpr int word_bits = 8 * sizeof(T);
  static constexpr int fraction_bits = sizeof(T) == 4 ? 23 : 52;
  static constexpr int bias = sizeof(T) == 4 ? 127 : 1023;

  static constexpr Word sign_mask = Word(1) << (word_bits - 1);
  static constexpr Word fraction_mask = (Word(1) << fraction_bits) - 1;
  static constexpr Word one_bits = Word(bias) << fraction_bits;
  static constexpr Word infinity_bits = ~sign_mask & ~fraction_mask;

  static constexpr T infinity = __builtin_bit_cast(T, infinity_bits);
  static constexpr T not_a_number = __builtin_bit_cast(T, infinity_bits | Word(1) << (fraction_bits - 1));
  static constexpr T epsilon = T(1) / T(fraction_mask + 1);
};

template <class T>
constexpr Unsigned<T> to_bits(T x) {
  return __builtin_bit_cast(Unsigned<T>, x);
}

template <class T>
constexpr T from_bits(Unsigned<T> bits) {
  return __builtin_bit_cast(T, bits);
}

// Orders as the magnitudes do, with NaN above infinity.
template <class T>
constexpr Unsigned<T> magnitude_bits(T x) {
  return to_bits(x) & ~Encoding<T>::sign_mask;
}

template <class T>
constexpr Unsigned<T> sign_bit(T x) {
  return to_bits(x) & Encoding<T>::sign_mask;
}

template <class T>
constexpr bool is_nan(T x) {
  return magnitude_bits(x) > Encoding<T>::infinity_bits;
}

template <class T>
constexpr bool is_infinite(T x) {
  return magnitude_bits(x) == Encoding<T>::infinity_bits;
}

template <class T>
constexpr bool is_finite(T x) {
  return magnitude_bits(x) < Encoding<T>::infinity_bits;
}

template <class T>
constexpr bool is_zero(T x) {
  return magnitude_bits(x) == 0;
}

template <class T>
constexpr bool is_normal(T x) {
  return magnitude_bits(x) > Encoding<T>::fraction_mask && is_finite(x);
}

// Whether 2^-doublings <= |x| < 2^doublings.
template <class T>
constexpr bool is_within(T x, int doublings) {
  Unsigned<T> reach = Unsigned<T>(doublings) << Encoding<T>::fraction_bits;
  return magnitude_bits(x) - (Encoding<T>::one_bits - reach) < 2 * reach;
}

// So far from both ends of the range that even its rounding errors are normal numbers.
template <class T>
constexpr bool is_moderate(T x) {
  return is_within(x, Encoding<T>::bias - 2 * Encoding<T>::fraction_bits);
}

// With --fast-math, an argument outside a function's domain gives an unspecified result.
template <class T>
constexpr T nan_if(bool condition, T otherwise) {
  return !fast_math && condition ? Encoding<T>::not_a_number : otherwise;
}

template <class T>
constexpr T with_sign_of(T magnitude, T sign) {
  return from_bits<T>(magnitude_bits(magnitude) | sign_bit(sign));
}

// Negates x if the top bit of `bits` is set.
template <class T>
constexpr T flip_sign(T x, Unsigned<T> bits) {
  return from_bits<T>(to_bits(x) ^ (bits & Encoding<T>::sign_mask));
}

// One step beyond the normal exponents gives zero or infinity.
template <class T>
constexpr T power_of_two(int exponent) {
  return from_bits<T>(Unsigned<T>(u32(exponent) + u32(Encoding<T>::bias)) << Encoding<T>::fraction_bits);
}

// x * 2^exponent, in two steps so that the result can be subnormal or overflow.
template <class T>
TIC_ORDERED constexpr T scale_by_power_of_two(T x, int exponent) {
  int half = exponent >> 1;
  return x * power_of_two<T>(half) * power_of_two<T>(exponent - half);
}

// Two normal powers of two whose product is 1.
template <class T>
struct Scaling {
  T down, up;
};

// `down` brings the number with these magnitude bits into [1, 4), or a subnormal one above epsilon.
template <class T>
constexpr Scaling<T> scaling_for(Unsigned<T> magnitude) {
  constexpr int bias = Encoding<T>::bias;
  int exponent = limit(int(magnitude >> Encoding<T>::fraction_bits) - bias, 1 - bias, bias - 1);
  return {power_of_two<T>(-exponent), power_of_two<T>(exponent)};
}

// Adding this to a number of up to a third of its size rounds that to an integer, held in the lowest bits.
template <class T>
inline constexpr T rounding_bias = T(1.5f) / Encoding<T>::epsilon;

template <class T>
struct Rounded {
  T value;
  Unsigned<T> low_bits;

  constexpr int integer() const { return int(u32(low_bits - to_bits(rounding_bias<T>))); }
};

// The integer nearest to a * b, with no conversion instruction and so no special case for NaN.
template <class T>
TIC_ORDERED constexpr Rounded<T> round_product(T a, T b) {
  T biased = a * b + rounding_bias<T>;
  return {biased - rounding_bias<T>, to_bits(biased)};
}

template <class T>
struct Factored {
  T significand;
  int exponent;
};

// Writes the magnitude of a finite, non-zero x as significand * 2^exponent, with the significand in
// [lowest, 2 * lowest). No arithmetic touches a subnormal x, which a GPU would flush.
template <class T>
constexpr Factored<T> factor(T x, T lowest = 1) {
  using Bits = Encoding<T>;
  Unsigned<T> bits = magnitude_bits(x);
  bool subnormal = bits <= Bits::fraction_mask;
  T fraction = from_bits<T>((bits & Bits::fraction_mask) | Bits::one_bits) - 1;
  bits = (subnormal ? to_bits(fraction) : bits) + (Bits::one_bits - to_bits(lowest));
  return {from_bits<T>((bits & Bits::fraction_mask) + to_bits(lowest)),
          int(bits >> Bits::fraction_bits) - (subnormal ? 2 * Bits::bias - 1 : Bits::bias)};
}

// x cut to its first `Count` significant bits.
template <int Count, class T>
constexpr T leading_bits(T x) {
  return from_bits<T>(to_bits(x) & ~(Encoding<T>::fraction_mask >> (Count - 1)));
}

// Two such halves have an exact product.
template <class T>
constexpr T leading_half(T x) {
  return leading_bits<(Encoding<T>::fraction_bits + 1) / 2>(x);
}

}  // namespace tic::detail
