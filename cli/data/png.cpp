#include "cli/data/png.h"

#include <png.h>
#include <stb_image.h>
#include <zlib.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <memory>

#include "cli/error.h"

namespace tic::cli {
namespace {

Type channel_type(const Type& element) {
  return element.kind == Type::Kind::vector ? element.element() : element;
}

int channel_count(const Type& element) { return static_cast<int>(element.size / channel_type(element).size); }

// stb widens an 8-bit sample to 16 bits by repeating its byte.
Number from_sample(uint16_t sample, bool was_16_bit, Scalar scalar) {
  if (scalar.kind == Scalar::Kind::real) return sample / Number{UINT16_MAX};
  if (scalar.kind == Scalar::Kind::boolean) return sample >> 15;
  return was_16_bit ? sample : sample >> 8;
}

constexpr Scalar u16 = {Scalar::Kind::unsigned_integer, 2};

bool is_integer(Scalar scalar) {
  return scalar.kind != Scalar::Kind::real && scalar.kind != Scalar::Kind::boolean;
}

int to_sample(Number value, Scalar scalar, int highest) {
  if (std::isnan(value)) return 0;
  if (!is_integer(scalar)) value *= highest;
  return static_cast<int>(std::lround(std::clamp<double>(static_cast<double>(value), 0, highest)));
}

void for_each_sample(const Stream& array, const auto& take) {
  const Scalar scalar = channel_type(array.element).scalar;
  array.for_each_piece([&](const Piece& piece) {
    for (size_t at = 0; at < piece.bytes.size(); at += scalar.size)
      take(load_scalar(scalar, &piece.bytes[at]));
  });
}

struct Extents {
  int width, height;
};

Extents extents_of(const Shape& shape) {
  // The most that stb reads back.
  constexpr size_t max_extent = size_t{1} << 24;
  const size_t width = shape.back(), height = byte_count({shape.begin(), shape.end() - 1}, 1);
  if (std::min(width, height) == 0 || std::max(width, height) > max_extent)
    fail("a picture cannot have the shape ", format_shape(shape), "; use a .npy file");
  return {static_cast<int>(width), static_cast<int>(height)};
}

// In bits.
int depth_for(const Stream& array, bool has_fine_floats) {
  const Scalar scalar = channel_type(array.element).scalar;
  if (!is_integer(scalar)) return scalar.kind == Scalar::Kind::real && has_fine_floats ? 16 : 8;
  if (scalar.kind == Scalar::Kind::unsigned_integer && scalar.size <= 2)
    return 8 * static_cast<int>(scalar.size);
  int depth = 8;
  size_t position = 0;
  for_each_sample(array, [&](Number value) {
    if (value < 0 || value > UINT16_MAX) {
      const size_t pixel = position / channel_count(array.element);
      fail("at [", pixel / array.shape.back(), ", ", pixel % array.shape.back(), "]: ", std::setprecision(20),
           value, " is out of range for a picture (0 to 65535); use a .npy file");
    }
    if (value > UINT8_MAX) depth = 16;
    ++position;
  });
  return depth;
}

// libpng's simplified calls take 16-bit samples for linear and premultiplied, and would change them.
struct PngWriter {
  explicit PngWriter(const Output& output) {
    if (info == nullptr) fail("there is not enough memory to encode the picture");
    const auto write = [](png_structp from, png_bytep data, size_t size) {
      (*static_cast<const Output*>(png_get_io_ptr(from)))({reinterpret_cast<const char*>(data), size});
    };
    png_set_write_fn(png, const_cast<Output*>(&output), write, [](png_structp) {});
    png_set_user_limits(png, INT_MAX, INT_MAX);
  }
  PngWriter(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, const char* message) { fail("cannot encode the picture: ", message); }, nullptr);
  png_infop info = png_create_info_struct(png);
};

uLong crc_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// stb skips the checksums, and makes a wrong picture of a damaged file. It also guesses at other formats.
void check_chunks(std::string_view file) {
  constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
  if (file.starts_with("\xff\xd8")) fail("this is a JPEG file; convert it to PNG");
  if (!file.starts_with(signature)) fail("this is not a PNG file");
  const auto word_at = [&](size_t at) {
    size_t word = 0;
    for (const uint8_t byte : file.substr(at, 4)) word = word << 8 | byte;
    return word;
  };
  // A chunk is its length, its type, its data and a checksum.
  for (size_t at = signature.size();; at += word_at(at) + 12) {
    if (at + word_at(at) + 12 > file.size()) fail("the file is cut short");
    const std::string_view chunk = file.substr(at + 4, word_at(at) + 4), type = chunk.substr(0, 4);
    if (type == "IEND") return;
    const bool holds_pixels = type == "IHDR" || type == "PLTE" || type == "tRNS" || type == "IDAT";
    if (holds_pixels && crc_of(chunk) != word_at(at + 4 + chunk.size()))
      fail("the picture is damaged: its ", type, " chunk does not match its checksum");
  }
}

}  // namespace

void check_png_type(const Type& element, size_t rank, const char* remedy) {
  if (rank != 2) fail("a picture has 2 axes, but this has ", rank, remedy);
  if (channel_type(element).kind != Type::Kind::scalar || channel_count(element) > 4)
    fail("a pixel is a scalar or a vector of up to 4, but this holds ", element.name, remedy);
}

int png_channel_count(std::string_view file) {
  check_chunks(file);
  int width = 0;
  int height = 0;
  int channels = 0;
  const int size = static_cast<int>(std::min<size_t>(file.size(), INT_MAX));
  stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), size, &width, &height, &channels);
  return channels;
}

Tensor decode_png(std::string_view file, const Type& element, const Shape& expected) {
  if (file.size() > INT_MAX) fail("the picture is too large");
  check_chunks(file);
  const auto* data = reinterpret_cast<const stbi_uc*>(file.data());
  const int size = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  int channels_in_file = 0;
  const std::unique_ptr<uint16_t[], void (*)(void*)> samples(
      stbi_load_16_from_memory(data, size, &width, &height, &channels_in_file, channel_count(element)),
      stbi_image_free);
  if (!samples) {
    const char* reason = stbi_failure_reason();
    fail("this is not a readable PNG file (", reason != nullptr ? reason : "its pixels are malformed", ")");
  }
  const bool was_16_bit = stbi_is_16_bit_from_memory(data, size) != 0;

  Tensor tensor{.shape = {static_cast<size_t>(height), static_cast<size_t>(width)},
                .is_from_16_bit_picture = was_16_bit};
  if (!shape_matches(tensor.shape, expected))
    fail("the picture has shape ", format_shape(tensor.shape), ", but must have ", format_shape(expected),
         ", as (height, width)");
  tensor.bytes.resize(byte_count(tensor.shape, element.size));
  const Scalar scalar = channel_type(element).scalar;
  for (size_t i = 0; i * scalar.size < tensor.bytes.size(); ++i)
    store_scalar(scalar, from_sample(samples[i], was_16_bit, scalar), &tensor.bytes[i * scalar.size]);
  return tensor;
}

void encode_png(const Stream& array, bool has_fine_floats, const Output& output) {
  constexpr int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                  PNG_COLOR_TYPE_RGB_ALPHA};
  const auto [width, height] = extents_of(array.shape);
  const Scalar scalar = channel_type(array.element).scalar;
  const int depth = depth_for(array, has_fine_floats), channels = channel_count(array.element);
  const PngWriter writer(output);
  png_set_IHDR(writer.png, writer.info, width, height, depth, colour_types[channels - 1], PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(writer.png, writer.info);
  std::vector<png_byte> row;
  const size_t row_size = static_cast<size_t>(width) * channels * depth / 8;
  for_each_sample(array, [&](Number value) {
    const int sample = to_sample(value, scalar, (1 << depth) - 1);
    if (depth == 16) row.push_back(sample >> 8);
    row.push_back(sample & UINT8_MAX);
    if (row.size() < row_size) return;
    png_write_row(writer.png, row.data());
    row.clear();
  });
  png_write_end(writer.png, nullptr);
}

Picture to_picture(const Stream& array) {
  const auto [width, height] = extents_of(array.shape);
  const Scalar scalar = channel_type(array.element).scalar;
  Picture picture{width, height, channel_count(array.element)};
  picture.samples.reserve(byte_count(array.shape, picture.channels));
  for_each_sample(array, [&](Number value) {
    picture.samples.push_back(to_sample(scalar == u16 ? value / 257 : value, scalar, UINT8_MAX));
  });
  return picture;
}

}  // namespace tic::cli
