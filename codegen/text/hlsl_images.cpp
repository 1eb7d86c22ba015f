#include "codegen/text/hlsl_images.h"

namespace tic::codegen::text {
namespace {

using Numbers = ir::TexelFormat::Numbers;

std::string vector_type(const std::string& scalar, size_t count) {
  return count == 1 ? scalar : scalar + std::to_string(count);
}

std::string vector_of(const std::string& scalar, const std::vector<std::string>& items) {
  return vector_type(scalar, items.size()) + "(" + comma_list(items) + ")";
}

}  // namespace

HlslImage::HlslImage(const Shader& shader, const ir::Instruction& image)
    : image(image),
      format(ir::texel_format(image.format())),
      number(image_number(shader, image)),
      slot(shader.bindings.size() + number),
      name("image" + std::to_string(number)) {}

std::string HlslImage::channel_type() const {
  return format.numbers == Numbers::signed_integer ? "int" : format.is_integer() ? "uint" : "float";
}

// Some devices load from storage only if it is declared with one channel.
std::string HlslImage::declaration(bool is_coherent) const {
  std::string kind = "Texture" + std::to_string(image.rank()) + (image.has_layers() ? "DArray<" : "D<");
  if (is_storage(image))
    return (is_coherent ? "globallycoherent RW" : "RW") + kind +
           (format.numbers == Numbers::normalised ? "unorm " : "") +
           vector_type(channel_type(), format.channels) + "> " + name + " : register(u" +
           std::to_string(slot) + ");\n";
  std::string text = kind + channel_type() + "4> " + name + " : register(t" + std::to_string(slot) + ");\n";
  if (static_cast<ir::ImageUse>(image.kind()) == ir::ImageUse::fetch) return text;
  return text + "SamplerState " + sampler() + " : register(s" + std::to_string(number) + ");\n";
}

std::string HlslImage::read(ir::Op op, std::vector<std::string> coordinates, const std::string& level) const {
  if (op == ir::Op::sample_image)
    return name + ".SampleLevel(" + sampler() + ", " + vector_of("float", coordinates) + ", " + level + ")";
  if (!is_storage(image)) {
    coordinates.push_back(level);
    return name + ".Load(" + vector_of("int", coordinates) + ")";
  }
  std::string texel = name + "[" + vector_of("uint", coordinates) + "]";
  if (format.channels == 4) return texel;
  for (int k = format.channels; k < 4; ++k) texel += k < 3 ? ", 0" : ", 1";
  return channel_type() + "4(" + texel + ")";
}

std::string HlslImage::write(const std::vector<std::string>& coordinates,
                             std::vector<std::string> color) const {
  color.resize(format.channels);
  return name + "[" + vector_of("uint", coordinates) + "] = " + vector_of(channel_type(), color) + ";";
}

}  // namespace tic::codegen::text
