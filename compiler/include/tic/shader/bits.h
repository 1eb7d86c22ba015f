// The functions of GLSL and HLSL on the bits of 32-bit scalars, and of vectors of them.
#pragma once

#include <tic/math.h>

namespace tic {
namespace detail {

// X with the element To, if its own is one of the candidates.
template <class X, class To, class... Candidate>
using Mapped = If<is_one_of<ElementOf<X>, Candidate...>, WithElement<X, To>>;
template <class X, class To = ElementOf<X>>
using OfWords = Mapped<X, To, i32, u32>;

// Of a negative number, the highest zero.
template <class T>
constexpr int highest_bit(T value) {
  return 31 - count_leading_zeros(is_negative(value) ? T(~value) : value);
}

constexpr int lowest_bit(u32 value) { return value == 0 ? -1 : count_trailing_zeros(value); }

constexpr u32 reversed_bits(u32 word) {
  word = (word >> 1 & 0x55555555u) | (word & 0x55555555u) << 1;
  word = (word >> 2 & 0x33333333u) | (word & 0x33333333u) << 2;
  word = (word >> 4 & 0x0f0f0f0fu) | (word & 0x0f0f0f0fu) << 4;
  word = (word >> 8 & 0x00ff00ffu) | (word & 0x00ff00ffu) << 8;
  return word >> 16 | word << 16;
}

constexpr u32 low_bits(int count) { return count <= 0 ? 0 : count >= 32 ? ~0u : (1u << count) - 1; }

}  // namespace detail

#define TIC_REINTERPRETATION(name, To, ...)                \
  template <class X>                                       \
  constexpr detail::Mapped<X, To, __VA_ARGS__> name(X x) { \
    return tic::bit_cast<detail::WithElement<X, To>>(x);   \
  }
TIC_REINTERPRETATION(floatBitsToInt, i32, float)
TIC_REINTERPRETATION(floatBitsToUint, u32, float)
TIC_REINTERPRETATION(intBitsToFloat, float, i32, u32)
TIC_REINTERPRETATION(uintBitsToFloat, float, i32, u32)
TIC_REINTERPRETATION(asfloat, float, i32, u32, float)
TIC_REINTERPRETATION(asint, i32, i32, u32, float)
TIC_REINTERPRETATION(asuint, u32, i32, u32, float)
#undef TIC_REINTERPRETATION

#define TIC_BIT_FUNCTION(glsl_name, hlsl_name, Element, function)                                       \
  template <class X>                                                                                    \
  constexpr detail::OfWords<X, Element> glsl_name(X x) {                                                \
    return detail::per_element<X>([](auto a) { return static_cast<Element>(detail::function(a)); }, x); \
  }                                                                                                     \
  template <class X>                                                                                    \
  constexpr detail::OfWords<X> hlsl_name(X x) {                                                         \
    return X(tic::glsl_name(x));                                                                        \
  }
TIC_BIT_FUNCTION(bitCount, countbits, int, count_ones)
TIC_BIT_FUNCTION(findLSB, firstbitlow, int, lowest_bit)
TIC_BIT_FUNCTION(findMSB, firstbithigh, int, highest_bit)
TIC_BIT_FUNCTION(bitfieldReverse, reversebits, detail::ElementOf<X>, reversed_bits)
#undef TIC_BIT_FUNCTION

// A signed type repeats the field's highest bit. The offset is taken modulo 32, and the field ends with the
// word.
template <class X>
constexpr detail::OfWords<X> bitfieldExtract(X x, int offset, int count) {
  using T = detail::ElementOf<X>;
  int first = offset & 31, kept = tic::min(count, 32 - first);
  return detail::per_element<X>(
      [=](T a) { return kept <= 0 ? T(0) : T(u32(a) << (32 - first - kept)) >> (32 - kept); }, x);
}

template <class X, class Inserted, class = detail::OfWords<Inserted>>
constexpr detail::OfWords<X> bitfieldInsert(X base, Inserted inserted, int offset, int count) {
  using T = detail::ElementOf<X>;
  int first = offset & 31;
  u32 field = detail::low_bits(count) << first;
  return detail::per_element<X>([=](T a, T b) { return T((u32(a) & ~field) | (u32(b) << first & field)); },
                                base, inserted);
}

}  // namespace tic
