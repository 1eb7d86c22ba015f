// Each `image` is a storage image, or an image combined with its sampler.
#include <algorithm>

#include "codegen/spirv/task_emitter.h"

namespace tic::codegen {
using ir::Op;
namespace {

// clang-format off
constexpr std::pair<std::string_view, spv::ImageFormat> storage_formats[] = {
    {"r8", spv::ImageFormatR8}, {"rg8", spv::ImageFormatRg8}, {"rgba8", spv::ImageFormatRgba8},
    {"r16f", spv::ImageFormatR16f}, {"rg16f", spv::ImageFormatRg16f}, {"rgba16f", spv::ImageFormatRgba16f},
    {"r32f", spv::ImageFormatR32f}, {"rg32f", spv::ImageFormatRg32f}, {"rgba32f", spv::ImageFormatRgba32f},
    {"r16", spv::ImageFormatR16}, {"rg16", spv::ImageFormatRg16}, {"rgba16", spv::ImageFormatRgba16},
    {"r8ui", spv::ImageFormatR8ui}, {"rg8ui", spv::ImageFormatRg8ui}, {"rgba8ui", spv::ImageFormatRgba8ui},
    {"r16ui", spv::ImageFormatR16ui}, {"rg16ui", spv::ImageFormatRg16ui}, {"rgba16ui", spv::ImageFormatRgba16ui},
    {"r32ui", spv::ImageFormatR32ui}, {"rg32ui", spv::ImageFormatRg32ui}, {"rgba32ui", spv::ImageFormatRgba32ui},
    {"r8i", spv::ImageFormatR8i}, {"rg8i", spv::ImageFormatRg8i}, {"rgba8i", spv::ImageFormatRgba8i},
    {"r16i", spv::ImageFormatR16i}, {"rg16i", spv::ImageFormatRg16i}, {"rgba16i", spv::ImageFormatRgba16i},
    {"r32i", spv::ImageFormatR32i}, {"rg32i", spv::ImageFormatRg32i}, {"rgba32i", spv::ImageFormatRgba32i},
    {"rgb10a2", spv::ImageFormatRgb10A2}, {"r11g11b10f", spv::ImageFormatR11fG11fB10f}};
// clang-format on

bool is_extended(const ir::TexelFormat& format) {
  bool is_deep_unorm = format.numbers == ir::TexelFormat::Numbers::normalised && format.channel_bits != 8;
  return is_deep_unorm || (format.channels != 4 && (format.channels != 1 || format.channel_bits != 32));
}

}  // namespace

Id TaskEmitter::channel_type(const ir::TexelFormat& format) {
  if (format.numbers == ir::TexelFormat::Numbers::signed_integer) return w.type(spv::OpTypeInt, {32, 1});
  return w.type(format.is_integer() ? ir::i32 : ir::f32);
}

Id TaskEmitter::image_type(const ir::Instruction& image) {
  const ir::TexelFormat& format = ir::texel_format(image.format());
  spv::ImageFormat declared = spv::ImageFormatUnknown;
  if (is_storage(image)) {
    declared =
        std::ranges::find(storage_formats, format.name, [](const auto& row) { return row.first; })->second;
    if (is_extended(format)) w.capabilities.insert(spv::CapabilityStorageImageExtendedFormats);
  }
  if (image.rank() == 1)
    w.capabilities.insert(is_storage(image) ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
  constexpr spv::Dim dimensions[] = {spv::Dim1D, spv::Dim2D, spv::Dim3D};
  constexpr uint32_t no = 0;
  return w.type(spv::OpTypeImage, {channel_type(format), dimensions[image.rank() - 1], no,
                                   image.has_layers() ? 1U : no, no, is_storage(image) ? 2U : 1U, declared});
}

Id TaskEmitter::load_image(const ir::Instruction& image) {
  Id type = is_storage(image) ? image_type(image) : w.type(spv::OpTypeSampledImage, {image_type(image)});
  Id& variable = images[image_number(shader, image)];
  if (variable == 0) variable = w.variable(spv::StorageClassUniformConstant, type);
  return w.make(spv::OpLoad, type, {variable});
}

Id TaskEmitter::coordinates_of(const ir::Instruction& access) {
  bool are_whole = access.op != Op::sample_image;
  Id type = are_whole ? w.type(spv::OpTypeInt, {32, 1}) : w.type(ir::f32);
  Words each;
  for (const ir::Value* value : ir::TexelAccess(access).coordinates())
    each.push_back(are_whole ? w.make(spv::OpBitcast, type, {get(value)}) : get(value));
  if (each.size() == 1) return each[0];
  return w.make(spv::OpCompositeConstruct,
                w.type(spv::OpTypeVector, {type, static_cast<uint32_t>(each.size())}), each);
}

void TaskEmitter::emit_texel_access(const ir::Instruction& access) {
  const ir::Instruction& image = ir::Access(access).storage();
  Id channel = channel_type(ir::texel_format(image.format())), own = w.type(ir::Access(access).type());
  Id color_type = w.type(spv::OpTypeVector, {channel, 4});
  auto cast = [&](Id to, Id value) { return channel == own ? value : w.make(spv::OpBitcast, to, {value}); };
  Id where = coordinates_of(access), loaded = load_image(image), color = 0;
  if (access.op == Op::write_image) {
    Words channels;
    for (const ir::Value* value : ir::TexelAccess(access).color())
      channels.push_back(cast(channel, get(value)));
    return w.emit(spv::OpImageWrite,
                  {loaded, where, w.make(spv::OpCompositeConstruct, color_type, channels)});
  }
  read_images.insert(image_number(shader, image));
  if (is_storage(image)) {
    color = w.make(spv::OpImageRead, color_type, {loaded, where});
  } else if (access.op == Op::sample_image) {
    color = w.make(spv::OpImageSampleExplicitLod, color_type,
                   {loaded, where, spv::ImageOperandsLodMask, get(access.level())});
  } else {
    Id level = w.make(spv::OpBitcast, w.type(spv::OpTypeInt, {32, 1}), {get(access.level())});
    color =
        w.make(spv::OpImageFetch, color_type,
               {w.make(spv::OpImage, image_type(image), {loaded}), where, spv::ImageOperandsLodMask, level});
  }
  for (uint32_t k = 0; k < access.results.size(); ++k)
    ids[access.results[k]->id] = cast(own, w.make(spv::OpCompositeExtract, channel, {color, k}));
}

// OpenGL numbers its units apart from its buffers.
void TaskEmitter::decorate_images() {
  for (auto [number, variable] : images) {
    const ir::Instruction& image = *shader.images[number];
    w.decorate(variable, {spv::DecorationDescriptorSet, 0});
    w.decorate(variable, {spv::DecorationBinding,
                          static_cast<uint32_t>(number + (dialect ? 0 : shader.bindings.size()))});
    if (dialect) w.name(variable, "image" + std::to_string(number));
    if (names_lines)
      w.name(variable, image.is_parameter() ? "array" + std::to_string(image.id())
                                            : task.module.fields[image.id()].name);
    if (!is_storage(image)) continue;
    if (!read_images.contains(number)) w.decorate(variable, {spv::DecorationNonReadable});
    if (orders_buffers) w.decorate(variable, {spv::DecorationCoherent});
    // Two levels that the host passes may be the same.
    auto is_of_same_texture = [&](const ir::Instruction* other) {
      return is_storage(*other) && other->id() == image.id() && other->is_parameter() == image.is_parameter();
    };
    if (std::ranges::count_if(shader.images, is_of_same_texture) > 1)
      w.decorate(variable, {spv::DecorationAliased});
  }
}

}  // namespace tic::codegen
