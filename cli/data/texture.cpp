#include "cli/data/texture.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "cli/data/npy.h"
#include "cli/data/png.h"
#include "cli/data/values.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

constexpr Scalar byte_channel = {Scalar::Kind::unsigned_integer, 1};
constexpr Scalar float_channel = {Scalar::Kind::real, 4};

// How a texel is stored.
struct Channels {
  Scalar scalar;
  size_t count = 1;

  size_t size() const { return count * scalar.size; }
  Type type() const { return count == 1 ? scalar_type(scalar) : vector_type(scalar, count); }
};

Channels channels_of(const Type& texel) {
  return texel.is_sequence() ? Channels{texel.element().scalar, texel.count} : Channels{texel.scalar};
}

Number load_channel(Scalar scalar, const std::byte* from) {
  return load_scalar(scalar, from) / (scalar == byte_channel ? UINT8_MAX : 1);
}

void store_channel(Scalar scalar, Number value, std::byte* to) {
  if (scalar != byte_channel) return store_scalar(scalar, value, to);
  if (std::isnan(value) || value < 0 || value > 1)
    fail(value, " is out of range: an 8-bit texture takes 0 to 1, or 0 to 255 from a .npy file of integers");
  store_scalar(scalar, std::round(value * UINT8_MAX), to);
}

// Drops the last channels, or adds them as `load` does: 0 for a colour and 1 for alpha.
Bytes convert(const Bytes& bytes, Channels from, Channels to) {
  if (from.scalar == to.scalar && from.count == to.count) return bytes;
  const size_t texels = bytes.size() / from.size();
  Bytes converted(texels * to.size());
  for (size_t texel = 0; texel < texels; ++texel) {
    for (size_t i = 0; i < to.count; ++i) {
      const Number absent = i == 3 ? 1 : 0;
      const Number value = i < from.count
                               ? load_channel(from.scalar, &bytes[texel * from.size() + i * from.scalar.size])
                               : absent;
      store_channel(to.scalar, value, &converted[texel * to.size() + i * to.scalar.size]);
    }
  }
  return converted;
}

Shape picture_shape(const Shape& texture) {
  return {byte_count({texture.begin(), texture.end() - 1}, 1), texture.back()};
}

Shape texture_shape(const Shape& picture, const Shape& expected) {
  const bool is_parameter = expected.front() == any_extent;
  if (is_parameter && expected.size() == 3)
    fail("a picture does not give the depth of a 3-D texture; use a .npy file");
  if (is_parameter && expected.size() == 2) return picture;
  Shape shape = is_parameter ? Shape{picture[1]} : expected;
  if (picture != picture_shape(shape))
    fail("the picture is ", format_extents(picture), " (width x height), but must be ",
         format_extents(picture_shape(shape)), shape.size() == 1 ? " for this 1-D texture" : "",
         shape.size() == 3 ? concat(", with the ", shape[0], " slices one below the other") : "");
  return shape;
}

void check_not_empty(const Shape& shape) {
  if (std::ranges::count(shape, 0) != 0)
    fail("a texture cannot be empty, but this is ", format_extents(shape));
}

}  // namespace

Tensor decode_texture_png(std::string_view file, const Type& texel, const Shape& expected) {
  const Channels channels = channels_of(texel);
  // Asked for two channels, the decoder makes grey and alpha even of a colour picture.
  const bool takes_red_and_green = channels.count == 2 && png_channel_count(file) != 2;
  const Channels decoded = {float_channel, takes_red_and_green ? 3 : channels.count};
  const Tensor picture = decode_png(file, decoded.type(), {any_extent, any_extent});
  return {texture_shape(picture.shape, expected), convert(picture.bytes, decoded, channels),
          picture.is_from_16_bit_picture};
}

Stream as_picture(const Stream& array) {
  if (!array.element.is_texel) return array;
  const Channels channels = channels_of(array.element);
  const Channels encoded = {channels.scalar, channels.count == 2 ? 3 : channels.count};
  return {encoded.type(), array.shape, [=](Piece& piece) {
            piece.bytes.resize(piece.box.count() * channels.size());
            array.read(piece);
            piece.bytes = convert(piece.bytes, channels, encoded);
          }};
}

Tensor decode_texture_npy(std::string_view file, const Type& texel, const Shape& expected) {
  const Channels channels = channels_of(texel);
  const NpySummary summary = summarize_npy(file);
  Channels decoded = channels;
  if (summary.has_floats && channels.scalar == byte_channel) decoded.scalar = float_channel;
  const size_t channel_axis = summary.shape.size() == expected.size() + 1 ? summary.shape.back() : 0;
  if (channels.count == 4 && channel_axis == 3) decoded.count = 3;
  const Type element =
      channel_axis == decoded.count ? vector_type(decoded.scalar, decoded.count) : decoded.type();
  const Tensor array = decode_npy(file, element, expected);
  check_not_empty(array.shape);
  return {array.shape, convert(array.bytes, decoded, channels)};
}

Bytes encode_texture_global(const Literal& literal, const Type& texel, const Shape& shape) {
  const Channels channels = channels_of(texel);
  const Channels read = {float_channel, channels.count};
  return convert(encode_field(literal, read.type(), shape), read, channels);
}

Tensor encode_texture_argument(const Literal& literal, const Type& texel, size_t rank) {
  const Channels channels = channels_of(texel);
  constexpr const char* blanks[] = {"blank(WIDTH)", "blank(WIDTH, HEIGHT)", "blank(WIDTH, HEIGHT, DEPTH)"};
  const char* blank = blanks[std::clamp<size_t>(rank, 1, std::size(blanks)) - 1];
  Tensor texture;
  if (literal.is_list() && literal.text == "blank") {
    texture.shape = parse_shape(literal);
    if (texture.shape.size() != rank) fail("a ", rank, "-D texture needs ", blank);
    std::ranges::reverse(texture.shape);
    texture.bytes.resize(byte_count(texture.shape, channels.size()));
  } else if (literal.is_list() && (literal.text.empty() || literal.text == "zeros")) {
    const Channels read = {float_channel, channels.count};
    texture = encode_array(literal, read.type(), rank);
    texture.bytes = convert(texture.bytes, read, channels);
  } else {
    fail("expected a texture (FILE.png, FILE.npy, [...] or ", blank, "), but got '", literal.text,
         literal.is_list() ? "(...)'" : "'");
  }
  check_not_empty(texture.shape);
  return texture;
}

std::string format_extents(const Shape& shape) {
  std::string text;
  for (size_t axis = shape.size(); axis-- > 0;) text += concat(shape[axis], axis == 0 ? "" : " x ");
  return text;
}

}  // namespace tic::cli
