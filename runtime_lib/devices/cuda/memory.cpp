#include "devices/cuda/memory.h"

#include <algorithm>

#include "error.h"

namespace tic::rt::cuda {
namespace {

// More than any GPU can address. The driver may call such a size invalid.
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

void check_image(const Context& context, const gpu::Image& image) {
  ArrayDescriptor array{.format = ArrayFormat::unsigned_int8};
  if (const Result result = context.cuArray3DGetDescriptor_v2(&array, array_of(image));
      result != Result::success)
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

DeviceBuffer::DeviceBuffer(const Context& context, size_t size) : Buffer(0, size), context_(context) {
  Address address = 0;
  const Result result =
      size < impossible_size ? context.cuMemAlloc_v2(&address, size) : Result::out_of_memory;
  if (result != Result::success) context.report(result, concat("allocate ", size, " bytes on the device"));
  handle = address;
}

PinnedBuffer::PinnedBuffer(const Context& context, size_t size) : Buffer(0, size), context_(context) {
  void* data = nullptr;
  const Result result = context.cuMemAllocHost_v2(&data, size);
  if (result != Result::success) context.report(result, concat("lock ", size, " bytes of host memory"));
  mapped = static_cast<std::byte*>(data);
  handle = reinterpret_cast<uintptr_t>(data);
}

}  // namespace tic::rt::cuda
