// NumPy's .npy format. The axes of vector, matrix and array elements follow the file's other axes, and a
// struct is a structured dtype.
#pragma once

#include <string>
#include <string_view>

#include "cli/data/files.h"
#include "cli/data/stream.h"

namespace tic::cli {

struct NpySummary {
  Shape shape;
  bool has_floats = false;
};

NpySummary summarize_npy(std::string_view file);

// Converts from the file's dtype, whose values must fit.
Tensor decode_npy(std::string_view file, const Type& element, const Shape& expected);

// The same, but it checks the values and leaves them in the file, which stays open. One in Fortran order is
// read whole.
Stream open_npy(const std::filesystem::path& path, const Type& element, const Shape& shape);

void encode_npy(const Stream& array, const Output& output);

}  // namespace tic::cli
