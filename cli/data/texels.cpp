#include "cli/data/texels.h"

#include <tic/lang/texels.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "cli/error.h"
#include "runtime_lib/bundle/textures.h"

namespace tic::cli {
namespace {

// The language's own conversions.
struct Codec {
  TicFormat format;
  size_t channels;
  vec4 (*decode)(uint32_t);
  uint32_t (*encode)(vec4);
};

template <Format format>
constexpr Codec codec_of() {
  using Texel = detail::TexelOf<format>;
  return {static_cast<TicFormat>(static_cast<int>(format) + 1), Texel::channels,
          [](uint32_t word) { return Texel::decode(typename Texel::Bits(word)); },
          [](vec4 color) { return Texel::encode(color)[0]; }};
}

constexpr Codec codecs[] = {codec_of<Format::rgba8_srgb>(), codec_of<Format::bgra8>(),
                            codec_of<Format::bgra8_srgb>(), codec_of<Format::rgb10a2>(),
                            codec_of<Format::r11g11b10f>(), codec_of<Format::depth24>()};

const Codec* find_codec(TicFormat format) {
  const Codec* found = std::ranges::find(codecs, format, &Codec::format);
  return found != std::end(codecs) ? found : nullptr;
}

Number load_channel(const Channels& channels, const std::byte* texel, size_t k) {
  if (k >= channels.count) return k == 3 ? 1 : 0;
  const Codec* codec = find_codec(channels.coded);
  if (codec == nullptr) return load_scalar(channels.scalar, texel + k * channels.scalar.size) / channels.unit;
  uint32_t word = 0;
  std::memcpy(&word, texel, sizeof word);
  return codec->decode(word)[static_cast<int>(k)];
}

void store_texel(const Channels& channels, const std::array<Number, 4>& color, std::byte* to) {
  const bool is_normalised =
      channels.unit > 1 || (channels.coded != TIC_FORMAT_NONE && channels.coded != TIC_FORMAT_R11G11B10F);
  for (size_t k = 0; is_normalised && k < channels.count; ++k) {
    if (color[k] >= 0 && color[k] <= 1) continue;
    if (channels.unit == UINT8_MAX)
      fail(color[k],
           " is out of range: an 8-bit texture takes 0 to 1, or 0 to 255 from a .npy file of integers");
    fail(color[k],
         " is out of range: this texture takes 0 to 1, or its own bits from a .npy file of integers");
  }
  for (size_t k = 0; channels.coded == TIC_FORMAT_R11G11B10F && k < channels.count; ++k)
    if (!(color[k] >= 0)) fail(color[k], " is out of range: this texture takes no negative number");
  if (const Codec* codec = find_codec(channels.coded)) {
    auto real = [&](size_t k) { return static_cast<float>(color[k]); };
    const uint32_t word = codec->encode(vec4(real(0), real(1), real(2), real(3)));
    std::memcpy(to, &word, sizeof word);
    return;
  }
  for (size_t k = 0; k < channels.count; ++k)
    store_scalar(channels.scalar, is_normalised ? std::round(color[k] * channels.unit) : color[k],
                 to + k * channels.scalar.size);
}

}  // namespace

size_t Channels::size() const { return coded != TIC_FORMAT_NONE ? sizeof(uint32_t) : count * scalar.size; }

Channels channels_of(const Type& texel, TicFormat format) {
  Channels channels =
      texel.is_sequence() ? Channels{texel.element().scalar, texel.count} : Channels{texel.scalar};
  if (const Codec* codec = find_codec(format)) return {channels.scalar, codec->channels, 1, format};
  if (channels.scalar.kind != Scalar::Kind::real && !rt::holds_integers(format))
    channels.unit = channels.scalar.size == 1 ? UINT8_MAX : UINT16_MAX;
  return channels;
}

Bytes convert(const Bytes& bytes, Channels from, Channels to) {
  if (from == to) return bytes;
  const size_t texels = bytes.size() / from.size();
  Bytes converted(texels * to.size());
  for (size_t texel = 0; texel < texels; ++texel) {
    std::array<Number, 4> color{};
    for (size_t k = 0; k < to.count; ++k) color[k] = load_channel(from, &bytes[texel * from.size()], k);
    store_texel(to, color, &converted[texel * to.size()]);
  }
  return converted;
}

TicFormat format_named(std::string_view name) {
  for (int format = TIC_FORMAT_R8; format <= TIC_FORMAT_DEPTH32F; ++format)
    if (name == tic_format_name(static_cast<TicFormat>(format))) return static_cast<TicFormat>(format);
  return TIC_FORMAT_NONE;
}

}  // namespace tic::cli
