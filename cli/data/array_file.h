// Arrays in .npy and .png files, told apart by their extensions.
#pragma once

#include <filesystem>

#include "cli/data/stream.h"

namespace tic::cli {

bool is_array_file(const std::filesystem::path& path);

// Fails unless a file of this name can hold such an array.
void check_array_file(const std::filesystem::path& path, const Type& element, size_t rank);

// `expected` may hold `any_extent`.
Tensor read_array_file(const std::filesystem::path& path, const Type& element, const Shape& expected);

// Whether `open_npy` can stand in for that.
bool can_stream(const std::filesystem::path& path, const Type& element);

// `has_fine_floats` is as for `encode_png`.
void write_array_file(const std::filesystem::path& path, const Stream& array, bool has_fine_floats);

}  // namespace tic::cli
