// PNG pictures as arrays indexed [row, column], with row 0 on top. An element's 1 to 4 scalars are grey,
// grey and alpha, RGB or RGBA. Floats and bools span 0 to 1, and integers are the samples themselves.
#pragma once

#include <string>
#include <string_view>

#include "cli/data/type.h"

namespace tic::cli {

// Fails unless such an array can be a picture.
void check_png_type(const Type& element, size_t rank, const char* remedy = "; use a .npy file");

// 0 if its header is malformed.
int png_channel_count(std::string_view file);

Tensor decode_png(std::string_view file, const Type& element, const Shape& expected);

struct Picture {
  int width, height, channels;
  std::vector<uint8_t> samples;
};

Picture to_picture(const Tensor& tensor, const Type& element);
std::string encode_png(const Picture& picture);

}  // namespace tic::cli
