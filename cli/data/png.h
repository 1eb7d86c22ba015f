// PNG pictures as arrays indexed [row, column], with row 0 on top. An element's 1 to 4 scalars are grey,
// grey and alpha, RGB or RGBA. Floats and bools span 0 to 1, and integers are the samples themselves.
#pragma once

#include <string>
#include <string_view>

#include "cli/data/files.h"
#include "cli/data/stream.h"

namespace tic::cli {

// Fails unless such an array can be a picture.
void check_png_type(const Type& element, size_t rank, const char* remedy = "; use a .npy file");

// 0 if its header is malformed.
int png_channel_count(std::string_view file);

Tensor decode_png(std::string_view file, const Type& element, const Shape& expected);

// The last axis runs along a row. Integers get the depth that holds them, or are refused. Floats get 16 bits
// if `has_fine_floats`.
void encode_png(const Stream& array, bool has_fine_floats, const Output& output);

// For the screen: 8 bits, to which any value is clamped.
struct Picture {
  int width, height, channels;
  std::vector<uint8_t> samples;
};

Picture to_picture(const Stream& array);

}  // namespace tic::cli
