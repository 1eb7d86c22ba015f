// The float and double operations that every target has as instructions. Clang cannot evaluate their builtins
// in a constant expression, so each has a software twin with the same result.
#pragma once

#include <tic/math/float_bits.h>

#ifndef __GNUC__
#include <cmath>
#endif

namespace tic::detail {
namespace software {

template <class T>
constexpr T fabs(T x) {
  return from_bits<T>(magnitude_bits(x));
}

template <class T>
constexpr T trunc(T x) {
  int exponent = int(magnitude_bits(x) >> Encoding<T>::fraction_bits) - Encoding<T>::bias;
  if (exponent >= Encoding<T>::fraction_bits) return x;
  return from_bits<T>(exponent < 0 ? sign_bit(x) : to_bits(x) & ~(Encoding<T>::fraction_mask >> exponent));
}

template <class T>
constexpr T floor(T x) {
  return x < trunc(x) ? trunc(x) - 1 : trunc(x);
}

template <class T>
constexpr T ceil(T x) {
  return -floor(-x);
}

template <class T>
constexpr T rint(T x) {
  constexpr T first_without_fraction = 1 / Encoding<T>::epsilon;
  if (!(fabs(x) < first_without_fraction)) return x;
  return with_sign_of(fabs(x) + first_without_fraction - first_without_fraction, x);
}

// Long-hand, one bit at a time, with one more bit to round by. A root never lies on a tie.
template <class T>
constexpr T sqrt(T x) {
  using Bits = Encoding<T>;
  using Word = Unsigned<T>;
  if (x < 0) return Bits::not_a_number;
  if (is_zero(x) || !is_finite(x)) return x;
  Factored<T> parts = factor(x);
  Word significand = (to_bits(parts.significand) & Bits::fraction_mask) + Bits::fraction_mask + 1;
  Word rest = significand << (1 + (parts.exponent & 1));
  Word root = 0;
  for (Word bit = Word(2) << Bits::fraction_bits; bit != 0; bit >>= 1) {
    if (2 * root + bit <= rest) {
      rest -= 2 * root + bit;
      root += bit;
    }
    rest *= 2;
  }
  Word rounded = (root + 1) / 2;
  return T(rounded) * power_of_two<T>((parts.exponent >> 1) - Bits::fraction_bits);
}

}  // namespace software

#ifdef __GNUC__
#define TIC_PRIMITIVE(name, builtin)                                    \
  template <class T>                                                    \
  constexpr T name(T x) {                                               \
    if (__builtin_is_constant_evaluated()) return software::builtin(x); \
    if constexpr (sizeof(T) == 4)                                       \
      return __builtin_##builtin##f(x);                                 \
    else                                                                \
      return __builtin_##builtin(x);                                    \
  }
#else
#define TIC_PRIMITIVE(name, builtin)                                                     \
  template <class T>                                                                     \
  constexpr T name(T x) {                                                                \
    return __builtin_is_constant_evaluated() ? software::builtin(x) : ::std::builtin(x); \
  }
#endif

TIC_PRIMITIVE(magnitude, fabs)
TIC_PRIMITIVE(round_down, floor)
TIC_PRIMITIVE(round_up, ceil)
TIC_PRIMITIVE(round_toward_zero, trunc)
TIC_PRIMITIVE(round_to_even, rint)
TIC_PRIMITIVE(square_root, sqrt)
#undef TIC_PRIMITIVE

}  // namespace tic::detail
