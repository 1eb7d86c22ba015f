// For a backend's calls that turn the caller's memory into a TicBuffer.
#pragma once

#include "api/handles.h"
#include "gpu/backend.h"

namespace tic::rt::gpu {

// Null for the CPU.
Backend* backend_of(const TicDevice* device);

// The device's backend, which must be of the class that `api` names.
template <class Own>
Own& adopted(const TicDevice* device, const char* api) {
  auto* own = dynamic_cast<Own*>(backend_of(device));
  if (!own || !own->traits.is_adopted)
    fail(TIC_INVALID_ARGUMENT, "only an adopted ", api, " device can wrap that");
  return *own;
}

// Fails if no image could have it.
void check_shape(const TextureShape& shape);

// `device` has passed `adopted`. `check` runs inside Backend::enter, once the size is known to be one, and
// fails if the API can tell that the buffer is not as described.
TicBuffer* wrap_buffer(const TicDevice& device, uint64_t handle, size_t size, Job check);
// The result's bytes are those of the first level and layer.
TicBuffer* wrap_image(const TicDevice& device, std::unique_ptr<Image> image);

// Into the instance's open recording.
void record_write(Instance& instance, TicBuffer* buffer, size_t offset, const void* data, size_t size);
// `target` is that of the API whose commands these are.
void begin_recording(Instance& instance, std::string_view target, void* commands, uint64_t frame);

}  // namespace tic::rt::gpu
