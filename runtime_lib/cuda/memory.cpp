#include "cuda/memory.h"

#include <algorithm>

#include "bytes.h"
#include "error.h"

namespace tic::rt::cuda {
namespace {

// More than any GPU can address. The driver may call such a size invalid, and rounding it could wrap.
constexpr size_t impossible_size = size_t{1} << 56;

bool has_texels_of(const ArrayDescriptor& array, TicFormat format) {
  const size_t channels = channel_count(format);
  if (array.channels != channels) return false;
  switch (texel_size(format) / channels) {
    case 4: return array.format == ArrayFormat::float32;
    case 2: return array.format == ArrayFormat::half;
    default:
      return array.format == ArrayFormat::unsigned_int8 ||
             (array.format >= ArrayFormat::unorm_int8x1 && array.format <= ArrayFormat::unorm_int8x4);
  }
}

}  // namespace

void check_image(const Context& context, const Image& image) {
  ArrayDescriptor array{.format = ArrayFormat::unsigned_int8};
  if (const Result result = context.cuArray3DGetDescriptor_v2(&array, image.array); result != Result::success)
    fail(TIC_INVALID_ARGUMENT, "that is not a CUarray of the stream's context: ", context.describe(result));
  if ((array.flags & (array_layered | array_cubemap | array_depth_texture)) != 0)
    fail(TIC_UNSUPPORTED,
         "a layered, cubemap or depth array cannot be a texture argument; copy it to a plain one");
  const auto [format, width, height, depth] = image.shape;
  auto same = [](size_t theirs, size_t ours) {
    return std::max<size_t>(theirs, 1) == std::max<size_t>(ours, 1);
  };
  if (has_texels_of(array, format) && array.width == width && same(array.height, height) &&
      same(array.depth, depth))
    return;
  fail(TIC_INVALID_ARGUMENT, "the array is not one of ", width, " x ", height, " x ", depth, " in ",
       format_name(format), ": it is ", array.width, " x ", array.height, " x ", array.depth, ", with ",
       array.channels, " channels of CUarray_format ", static_cast<unsigned>(array.format));
}

// The driver refuses a size of 0.
Allocation::Allocation(const Context& context, size_t size)
    : context_(context), size_(round_up(std::max<size_t>(size, 1), word_size)) {
  const Result result =
      size < impossible_size ? context.cuMemAlloc_v2(&address_, size_) : Result::out_of_memory;
  if (result != Result::success) context.report(result, concat("allocate ", size, " bytes on the device"));
}

PinnedMemory::PinnedMemory(const Context& context, size_t size) : context_(context), size_(size) {
  const Result result = context.cuMemAllocHost_v2(&data_, size);
  if (result != Result::success) context.report(result, concat("lock ", size, " bytes of host memory"));
}

DeviceMemory::DeviceMemory(const Context& context, size_t size, std::optional<Image> image)
    : context_(context), image_(image) {
  context.require_not_capturing();
  const Allocation& allocation = allocation_.emplace(context, size);
  address_ = allocation.address();
  context.fill_words(address_, 0, allocation.size() / word_size);
  // Freeing need not wait for the device, and may come next.
  context.drain();
}

Extent DeviceMemory::extent(size_t offset, size_t size) const {
  return image_ ? Extent::of_image(reinterpret_cast<uintptr_t>(image_->array))
                : Extent::at(address_ + offset, size);
}

void DeviceMemory::copy_image(bool to_image) const {
  if (!image_) return;
  const TicImageShape& shape = image_->shape;
  const size_t row_size = shape.width * texel_size(shape.format), height = std::max(shape.height, 1u);
  Copy3d copy{.from = {.type = MemoryType::array, .array = image_->array},
              .to = {.type = MemoryType::device, .address = address_, .pitch = row_size, .height = height},
              .row_size = row_size,
              .height = height,
              .depth = std::max(shape.depth, 1u)};
  if (to_image) std::swap(copy.from, copy.to);
  context_.check(context_.cuMemcpy3DAsync_v2(&copy, context_.stream()), "copy an array");
}

// The copies are the asynchronous ones because the others use the default stream, which ours does not wait
// for. With pageable memory they may return before or after the data has moved, so both drain the stream.
void DeviceMemory::read(size_t offset, void* data, size_t size) {
  context_.require_not_capturing();
  const Context::Scope scope(context_);
  copy_from_image();
  context_.copy_to_host(data, address() + offset, size);
  context_.drain();
}

void DeviceMemory::write(size_t offset, const void* data, size_t size) {
  context_.require_not_capturing();
  const Context::Scope scope(context_);
  copy_from_image();
  context_.copy_to_device(address() + offset, data, size);
  copy_to_image();
  context_.drain();
}

}  // namespace tic::rt::cuda
