// Memory on the device, page-locked memory on the host, and the caller's arrays.
#pragma once

#include <bit>

#include "devices/cuda/context.h"
#include "gpu/backend.h"

namespace tic::rt::cuda {

class DeviceBuffer final : public gpu::Buffer {
 public:
  DeviceBuffer(const Context& context, size_t size);
  ~DeviceBuffer() override { context_.call_quietly(context_.cuMemFree_v2, Address{handle}); }

 private:
  const Context& context_;
};

// A copy to or from any other host memory may make the host wait for the stream.
class PinnedBuffer final : public gpu::Buffer {
 public:
  PinnedBuffer(const Context& context, size_t size);
  ~PinnedBuffer() override { context_.call_quietly<void*>(context_.cuMemFreeHost, mapped); }

 private:
  const Context& context_;
};

inline CUarray_st* array_of(const gpu::Image& image) { return std::bit_cast<CUarray_st*>(image.handle); }

// Fails unless the array has that shape.
void check_image(const Context& context, const gpu::Image& image);

}  // namespace tic::rt::cuda
