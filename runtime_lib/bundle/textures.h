// Texture formats, and where a texture's levels and layers lie in a buffer.
#pragma once

#include <tic/runtime.h>

#include <algorithm>
#include <string_view>

namespace tic::rt {

struct FormatInfo {
  enum class Kind : uint8_t {
    number,      // each scalar is a channel's value
    normalised,  // or stands for 0 to 1
    other,
  };

  char name[11];
  uint8_t scalar;  // a TicScalar
  uint8_t scalar_count;
  Kind kind;
};

// That of TIC_FORMAT_NONE, which has no scalar, for anything that is not a format.
const FormatInfo& info_of(TicFormat format);
inline const char* format_name(TicFormat format) { return info_of(format).name; }
TicFormat format_named(std::string_view name);
size_t texel_size(TicFormat format);
bool is_texel_type(const TicType& type, TicFormat format);
inline bool holds_integers(TicFormat format) {
  return format >= TIC_FORMAT_R8UI && format <= TIC_FORMAT_RGBA32I;
}
inline bool is_depth(TicFormat format) { return format >= TIC_FORMAT_DEPTH16; }

inline int64_t extent_of_level(int64_t extent, uint32_t level) {
  return std::max(extent >> level, std::min<int64_t>(extent, 1));
}

// How far along axis 0 a level starts, where level 0 has `extent`.
int64_t start_of_level(int64_t extent, uint32_t level);

// Down to one texel.
uint32_t most_levels(const int64_t* shape, size_t rank);

struct TextureShape : TicImageShape {
  bool operator==(const TextureShape& other) const {
    return format == other.format && width == other.width && height == other.height && depth == other.depth &&
           levels == other.levels && layers == other.layers && is_layered == other.is_layered;
  }
  size_t rank() const { return depth > 0 ? 3 : height > 0 ? 2 : 1; }

  uint32_t levels = 1, layers = 1;
  bool is_layered = false;  // as an image; it may still have only one layer
};

// `shape` is in a field's order, and `outermost` stands for its first extent.
TextureShape texture_shape(TicFormat format, const int64_t* shape, size_t rank, int64_t outermost);

}  // namespace tic::rt
