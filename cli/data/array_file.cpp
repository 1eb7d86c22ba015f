#include "cli/data/array_file.h"

#include <strings.h>

#include "cli/data/npy.h"
#include "cli/data/png.h"
#include "cli/data/texture.h"
#include "cli/error.h"
#include "cli/files.h"

namespace tic::cli {
namespace {

bool has_extension(const std::filesystem::path& path, const char* extension) {
  return strcasecmp(path.extension().c_str(), extension) == 0;
}

}  // namespace

bool is_array_file(const std::filesystem::path& path) {
  return has_extension(path, ".npy") || has_extension(path, ".png") || has_extension(path, ".npz");
}

void check_array_file(const std::filesystem::path& path, const Type& element, size_t rank) {
  if (has_extension(path, ".npz"))
    fail("a .npz archive is not supported; use a .npy file, as numpy.save writes");
  if (!is_array_file(path)) fail("the file's name must end in .npy or .png");
  if (has_extension(path, ".png") && !element.is_texel) check_png_type(element, rank);
}

Tensor read_array_file(const std::filesystem::path& path, const Type& element, const Shape& expected) {
  check_array_file(path, element, expected.size());
  const std::string file = read_file(path);
  if (has_extension(path, ".png"))
    return (element.is_texel ? decode_texture_png : decode_png)(file, element, expected);
  return (element.is_texel ? decode_texture_npy : decode_npy)(file, element, expected);
}

void write_array_file(const std::filesystem::path& path, const Type& element, const Tensor& tensor) {
  check_array_file(path, element, tensor.shape.size());
  const auto picture = element.is_texel ? texture_picture : to_picture;
  write_file(
      path, has_extension(path, ".png") ? encode_png(picture(tensor, element)) : encode_npy(tensor, element));
}

}  // namespace tic::cli
