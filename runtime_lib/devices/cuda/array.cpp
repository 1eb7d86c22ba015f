#include "devices/cuda/array.h"

#include "error.h"

namespace tic::rt::cuda {
namespace {

// For textures and surfaces of every kind, from sm_75 on.
constexpr uint32_t max_extent = 32768, max_3d_extent = 16384, max_layers = 2048;

// A packed texel is one number to CUDA.
ArrayFormat array_format(TicFormat format) {
  switch (info_of(format).scalar) {
    case TIC_U8: return ArrayFormat::unsigned_int8;
    case TIC_U16: return ArrayFormat::unsigned_int16;
    case TIC_U32: return ArrayFormat::unsigned_int32;
    case TIC_I8: return ArrayFormat::signed_int8;
    case TIC_I16: return ArrayFormat::signed_int16;
    case TIC_I32: return ArrayFormat::signed_int32;
    case TIC_F16: return ArrayFormat::half;
    default: return ArrayFormat::float32;
  }
}

bool has_texels_of(const ArrayDescriptor& array, TicFormat format) {
  const bool is_unorm =
      array.format >= ArrayFormat::unorm_int8x1 && array.format <= ArrayFormat::unorm_int8x4;
  return array.channels == info_of(format).scalar_count &&
         (array.format == array_format(format) || (is_unorm && format <= TIC_FORMAT_RGBA8));
}

}  // namespace

std::unique_ptr<Array> Array::make(const Context& context, const TextureShape& shape) {
  auto array = std::make_unique<Array>(context, shape);
  array->is_owned_ = true;
  array->descriptor_ = {shape.width,
                        shape.height,
                        shape.is_layered ? shape.layers : shape.depth,
                        array_format(shape.format),
                        info_of(shape.format).scalar_count,
                        array_surface | (shape.is_layered ? array_layered : 0)};
  if (shape.levels > 1) {
    context.check(context.cuMipmappedArrayCreate(&array->chain_, &array->descriptor_, shape.levels),
                  "make an array");
    array->find_levels();
  } else {
    context.check(context.cuArray3DCreate_v2(&array->levels_.emplace_back(), &array->descriptor_),
                  "make an array");
  }
  array->handle = reinterpret_cast<uintptr_t>(array->levels_[0]);
  return array;
}

std::unique_ptr<Array> Array::wrap(const Context& context, CUarray_st* callers, const TextureShape& shape) {
  auto array = std::make_unique<Array>(context, shape);
  array->levels_ = {callers};
  array->describe();
  return array;
}

std::unique_ptr<Array> Array::wrap(const Context& context, CUmipmappedArray_st* callers,
                                   const TextureShape& shape) {
  auto array = std::make_unique<Array>(context, shape);
  array->chain_ = callers;
  array->find_levels();
  array->describe();
  return array;
}

Array::~Array() {
  for (const auto& [key, object] : objects_)
    context_.call_quietly(
        key.first == ImageBinding::Use::storage ? context_.cuSurfObjectDestroy : context_.cuTexObjectDestroy,
        object);
  if (!is_owned_) return;
  if (chain_)
    context_.call_quietly(context_.cuMipmappedArrayDestroy, chain_);
  else if (!levels_.empty() && levels_[0])
    context_.call_quietly(context_.cuArrayDestroy, levels_[0]);
}

void Array::find_levels() {
  levels_.resize(shape.levels);
  for (uint32_t level = 0; level < shape.levels; ++level) {
    if (const Result result = context_.cuMipmappedArrayGetLevel(&levels_[level], chain_, level);
        result != Result::success)
      fail(TIC_INVALID_ARGUMENT, "that is not a mipmapped array with a level ", level, ": ",
           context_.describe(result));
  }
}

void Array::describe() {
  handle = reinterpret_cast<uintptr_t>(levels_[0]);
  const ArrayDescriptor& array = descriptor_;
  if (const Result result = context_.cuArray3DGetDescriptor_v2(&descriptor_, levels_[0]);
      result != Result::success)
    fail(TIC_INVALID_ARGUMENT, "that is not a CUarray of the stream's context: ", context_.describe(result));
  shape.is_layered = (array.flags & array_layered) != 0;
  if ((array.flags & (array_cubemap | array_depth_texture)) != 0 || (shape.is_layered && shape.rank() != 2))
    fail(TIC_UNSUPPORTED,
         "a cubemap or depth array, or a layered one that is not 2-D, cannot be a texture argument; copy it "
         "to a plain one");
  if (shape.is_layered) shape.layers = array.depth;
  auto same = [](size_t theirs, size_t ours) {
    return std::max<size_t>(theirs, 1) == std::max<size_t>(ours, 1);
  };
  if (has_texels_of(array, shape.format) && array.width == shape.width && same(array.height, shape.height) &&
      (shape.is_layered || same(array.depth, shape.depth)))
    return;
  fail(TIC_INVALID_ARGUMENT, "the array is not one of ", shape.width, " x ", shape.height, " x ", shape.depth,
       " in ", format_name(shape.format), ": it is ", array.width, " x ", array.height, " x ", array.depth,
       ", with ", array.channels, " channels of CUarray_format ", static_cast<unsigned>(array.format));
}

bool Array::can_make(const TextureShape& shape) {
  return std::max({shape.width, shape.height, shape.depth}) <=
             (shape.rank() == 3 ? max_3d_extent : max_extent) &&
         shape.layers <= max_layers;
}

bool Array::can_bind(const ImageBinding& binding) const {
  const bool has_same_axes =
      descriptor_.height == shape.height && (shape.is_layered || descriptor_.depth == shape.depth);
  return has_same_axes && binding.has_layers == shape.is_layered && can_make(shape) &&
         (!binding.is_storage() || (descriptor_.flags & array_surface) != 0);
}

ImageObject Array::make_texture_object(const ImageBinding& binding) const {
  const bool has_chain = binding.has_levels && chain_;
  const ResourceDescriptor resource{has_chain ? ResourceType::mipmapped_array : ResourceType::array,
                                    has_chain ? static_cast<void*>(chain_) : levels_[0]};
  const AddressMode edge = binding.repeats() ? AddressMode::wrap : AddressMode::clamp;
  const FilterMode filter = binding.is_linear() ? FilterMode::linear : FilterMode::point;
  const TicFormat format = shape.format;
  const unsigned flags =
      texture_exact_trilinear |
      (binding.use != ImageBinding::Use::fetch || binding.has_levels ? texture_normalised_coordinates : 0) |
      (holds_integers(format) ? texture_of_integers : 0) |
      (format == TIC_FORMAT_RGBA8_SRGB || format == TIC_FORMAT_BGRA8_SRGB ? texture_srgb : 0);
  const TextureDescriptor texture{.edges = {edge, edge, edge},
                                  .filter = filter,
                                  .flags = flags,
                                  .level_filter = filter,
                                  .greatest_level = has_chain ? static_cast<float>(shape.levels - 1) : 0};
  ImageObject object = 0;
  context_.check(context_.cuTexObjectCreate(&object, &resource, &texture, nullptr), "make a texture object");
  return object;
}

ImageObject Array::object(const ImageBinding& binding, uint32_t level) const {
  const std::pair key(binding.use, binding.is_storage() ? level : binding.has_levels);
  const std::lock_guard lock(objects_mutex_);
  if (const auto known = objects_.find(key); known != objects_.end()) return known->second;
  if (!binding.is_storage()) return objects_[key] = make_texture_object(binding);
  const ResourceDescriptor resource{ResourceType::array, levels_[level]};
  ImageObject object = 0;
  context_.check(context_.cuSurfObjectCreate(&object, &resource), "make a surface object");
  return objects_[key] = object;
}

void Array::copy(const gpu::Range& texels, gpu::Direction direction) const {
  const size_t texel = texel_size(shape.format);
  gpu::for_each_part(shape, [&](const gpu::ImagePart& part) {
    Copy3d copy{.from = {.z = part.layer, .type = MemoryType::array, .array = levels_[part.level]},
                .to = {.type = MemoryType::device,
                       .address = texels.buffer->handle + texels.offset + part.offset,
                       .pitch = shape.width * texel,
                       .height = shape.depth > 0 ? shape.height : part.height},
                .row_size = part.width * texel,
                .height = part.height,
                .depth = part.depth};
    if (direction == gpu::Direction::to_image) std::swap(copy.from, copy.to);
    context_.check(context_.cuMemcpy3DAsync_v2(&copy, context_.stream()), "copy an array");
  });
}

}  // namespace tic::rt::cuda
