// Texture formats, and the conversions between a texel's bits and a vec4. They use only operations that
// round the same way on every target.
#pragma once

#include <tic/lang/intrinsics.h>

namespace tic {

enum class Format { r8, rg8, rgba8, r16f, rg16f, rgba16f, r32f, rg32f, rgba32f };

namespace detail {

// byte / 255, correctly rounded whether or not the multiply-add fuses.
inline float from_unorm(float byte) { return byte * 0x1.01p-8f + byte * 0x1.010102p-24f; }

// A NaN gives 0.
inline u32 to_unorm(float value) {
  return u32(int(__builtin_rintf((value > 0 ? min(value, 1.0f) : 0.0f) * 255.0f)));
}

template <Format format>
struct TexelOf {
  static_assert(format >= Format::r8 && format <= Format::rgba32f, "this is not a texture format");
  static constexpr int channels = 1 << int(format) % 3, channel_bits = 8 << int(format) / 3;

  using Channel = Choose<channel_bits == 8, u8, Choose<channel_bits == 16, f16, float>>;
  using OnHost = Choose<channels == 1, Channel, vec<Channel, channels>>;

  // Kernels move narrow channels a word at a time.
  static constexpr int word_bits = channels * channel_bits < 32 ? channels * channel_bits : 32;
  static constexpr int per_word = word_bits / channel_bits;
  using Word = Choose<word_bits == 8, u8, Choose<word_bits == 16, u16, u32>>;
  using Bits = vec<Word, channels / per_word>;

  static vec4 decode(Bits bits) { return normalised(unpack(bits)); }

  static vec4 normalised(vec4 color) {
    for (int k = 0; channel_bits == 8 && k < channels; ++k) color[k] = from_unorm(color[k]);
    return color;
  }

  // A byte gives 0 to 255.
  static vec4 unpack(Bits bits) {
    vec4 color(0, 0, 0, 1);
    for (int k = 0; k < channels; ++k) {
      u32 channel = u32(bits[k / per_word]) >> k % per_word * channel_bits;
      if constexpr (channel_bits == 8)
        color[k] = float(int(channel & 255));
      else if constexpr (channel_bits == 16)
        color[k] = float(bit_cast<f16>(u16(channel)));
      else
        color[k] = bit_cast<float>(channel);
    }
    return color;
  }

  static Bits encode(vec4 color) {
    Bits bits;
    for (int k = 0; k < channels; ++k) {
      u32 channel = 0;
      if constexpr (channel_bits == 8)
        channel = to_unorm(color[k]);
      else if constexpr (channel_bits == 16)
        channel = bit_cast<u16>(f16(color[k]));
      else
        channel = bit_cast<u32>(color[k]);
      bits[k / per_word] = Word(bits[k / per_word] | channel << k % per_word * channel_bits);
    }
    return bits;
  }
};

}  // namespace detail
}  // namespace tic
