// Vectors in one word, with the first element in the lowest bits.
#pragma once

#include <tic/math.h>

namespace tic {
namespace detail {

template <int N, bool IsSigned>
struct Normalised {
  static constexpr int width = 32 / N;
  static constexpr u32 mask = (1u << width) - 1;
  static constexpr float highest = float(mask >> int(IsSigned)), lowest = IsSigned ? -1.0f : 0.0f;

  static constexpr u32 pack(vec<float, N> values) {
    u32 word = 0;
    for (int k = 0; k < N; ++k) {
      float kept = tic::isnan(values[k]) ? 0.0f : tic::clamp(values[k], lowest, 1.0f);
      word |= (u32(int(tic::rint(kept * highest))) & mask) << k * width;
    }
    return word;
  }

  static constexpr vec<float, N> unpack(u32 word) {
    vec<float, N> values;
    for (int k = 0; k < N; ++k) {
      int code = int(Choose<IsSigned, i32, u32>(word << (N - 1 - k) * width) >> (32 - width));
      values[k] = tic::max(float(code) / highest, lowest);
    }
    return values;
  }
};

}  // namespace detail

constexpr u32 packUnorm4x8(vec4 values) { return detail::Normalised<4, false>::pack(values); }
constexpr u32 packSnorm4x8(vec4 values) { return detail::Normalised<4, true>::pack(values); }
constexpr u32 packUnorm2x16(vec2 values) { return detail::Normalised<2, false>::pack(values); }
constexpr u32 packSnorm2x16(vec2 values) { return detail::Normalised<2, true>::pack(values); }
constexpr vec4 unpackUnorm4x8(u32 word) { return detail::Normalised<4, false>::unpack(word); }
constexpr vec4 unpackSnorm4x8(u32 word) { return detail::Normalised<4, true>::unpack(word); }
constexpr vec2 unpackUnorm2x16(u32 word) { return detail::Normalised<2, false>::unpack(word); }
constexpr vec2 unpackSnorm2x16(u32 word) { return detail::Normalised<2, true>::unpack(word); }

#ifdef __FLT16_MAX__
template <class X>
constexpr detail::WithElement<X, u32> f32tof16(X x) {
  return detail::per_element<detail::WithElement<X, float>>(
      [](float a) { return u32(tic::bit_cast<u16>(f16(a))); }, x);
}

template <class X>
constexpr detail::WithElement<detail::IfIntegers<X>, float> f16tof32(X x) {
  return detail::per_element<X>([](auto a) { return float(tic::bit_cast<f16>(u16(a))); }, x);
}

constexpr u32 packHalf2x16(vec2 values) { return f32tof16(values.x) | f32tof16(values.y) << 16; }
constexpr vec2 unpackHalf2x16(u32 word) { return {f16tof32(word), f16tof32(word >> 16)}; }
#endif

}  // namespace tic
