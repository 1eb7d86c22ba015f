#include "gpu/wrapping.h"

#include "gpu/gpu_device.h"
#include "gpu/memory.h"

namespace tic::rt::gpu {
namespace {

Transfers& transfers_of(const TicDevice& device) {
  return static_cast<GpuDevice&>(*device.device).transfers();
}

}  // namespace

Backend* backend_of(const TicDevice* device) {
  return device_of(device)->is_gpu() ? &transfers_of(*device).backend() : nullptr;
}

void check_shape(const TextureShape& shape) {
  if (texel_size(shape.format) == 0) fail(TIC_INVALID_ARGUMENT, "an image needs a format");
  if (shape.width == 0 || (shape.height == 0 && shape.depth != 0))
    fail(TIC_INVALID_ARGUMENT, "an image cannot be ", shape.width, " x ", shape.height, " x ", shape.depth);
  if (shape.levels > most_levels(shape) || (shape.layers > 1 && shape.rank() != 2))
    fail(TIC_INVALID_ARGUMENT, "an image of ", shape.width, " x ", shape.height, " x ", shape.depth,
         " cannot have ", shape.levels, " levels and ", shape.layers, " layers");
  if (size_in_buffer(shape) > PTRDIFF_MAX)
    fail(TIC_OUT_OF_MEMORY, "cannot allocate a copy of so large an image");
}

TicBuffer* wrap_buffer(const TicDevice& device, uint64_t handle, size_t size, Job check) {
  if (size == 0 || size % word_size != 0)
    fail(TIC_INVALID_ARGUMENT, "a wrapped buffer's size must be a positive multiple of 4, not ", size);
  Transfers& transfers = transfers_of(device);
  transfers.backend().enter("look at a buffer", check);
  auto buffer = std::make_unique<Buffer>(handle, size);
  buffer->is_callers = true;
  return new TicBuffer{device.device, std::make_shared<GpuMemory>(transfers, std::move(buffer)), size};
}

TicBuffer* wrap_image(const TicDevice& device, std::unique_ptr<Image> image) {
  const TextureShape shape = image->shape;
  return new TicBuffer{device.device,
                       std::make_shared<GpuMemory>(transfers_of(device), std::shared_ptr(std::move(image))),
                       size_in_buffer({static_cast<const TicImageShape&>(shape)}), shape};
}

void record_write(Instance& instance, TicBuffer* buffer, size_t offset, const void* data, size_t size) {
  buffer_range(buffer, offset, data, size);
  if (buffer->device.get() != &instance.device())
    fail(TIC_INVALID_ARGUMENT, "the buffer is on another device than the instance");
  instance.recording().write(*buffer, offset, data, size);
}

void begin_recording(Instance& instance, std::string_view target, void* commands, uint64_t frame) {
  Recording& recording = instance.recording();
  if (instance.device().info().target != target)
    fail(TIC_INVALID_ARGUMENT, "an instance on '", instance.device().info().target, "' cannot record for '",
         target, "'");
  recording.begin(required(commands, "commands"), frame);
}

}  // namespace tic::rt::gpu
