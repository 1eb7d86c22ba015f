#include "cli/data/png.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <zlib.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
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

uint8_t to_sample(Number value, Scalar scalar) {
  if (std::isnan(value)) return 0;
  if (scalar.kind == Scalar::Kind::real || scalar.kind == Scalar::Kind::boolean) value *= UINT8_MAX;
  return static_cast<uint8_t>(std::lround(std::clamp(static_cast<double>(value), 0.0, 255.0)));
}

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

  Tensor tensor{.shape = {static_cast<size_t>(height), static_cast<size_t>(width)}};
  if (!shape_matches(tensor.shape, expected))
    fail("the picture has shape ", format_shape(tensor.shape), ", but must have ", format_shape(expected),
         ", as (height, width)");
  tensor.bytes.resize(byte_count(tensor.shape, element.size));
  const Scalar scalar = channel_type(element).scalar;
  for (size_t i = 0; i * scalar.size < tensor.bytes.size(); ++i)
    store_scalar(scalar, from_sample(samples[i], was_16_bit, scalar), &tensor.bytes[i * scalar.size]);
  return tensor;
}

Picture to_picture(const Tensor& tensor, const Type& element) {
  const Scalar scalar = channel_type(element).scalar;
  std::vector<uint8_t> samples(tensor.bytes.size() / scalar.size);
  // stb counts a picture's bytes, with its filter bytes and its growing output, in an int.
  if (samples.empty() || samples.size() > INT_MAX / 4)
    fail("a picture cannot have the shape ", format_shape(tensor.shape), "; use a .npy file");
  for (size_t i = 0; i < samples.size(); ++i)
    samples[i] = to_sample(load_scalar(scalar, &tensor.bytes[i * scalar.size]), scalar);
  return {static_cast<int>(tensor.shape[1]), static_cast<int>(tensor.shape[0]), channel_count(element),
          std::move(samples)};
}

std::string encode_png(const Picture& picture) {
  std::string file;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &file, picture.width, picture.height, picture.channels,
                             picture.samples.data(), 0) == 0)
    fail("there is not enough memory to encode the picture");
  return file;
}

}  // namespace tic::cli
