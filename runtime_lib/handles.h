// What the files of the C ABI share: the handles, null checks, and turning exceptions into statuses.
#pragma once

#include <tic/runtime.h>
#include <algorithm>
#include <cstring>

#include "error.h"
#include "instance.h"

struct TicDevice {
  std::shared_ptr<tic::rt::Device> device;
};

struct TicBundle {
  std::shared_ptr<const tic::rt::Bundle> bundle;
};

struct TicInstance {
  std::unique_ptr<tic::rt::Instance> current;  // a reload replaces it
};

namespace tic::rt {

// Also keeps the message for tic_last_error, and logs it.
TicStatus status_of_current_exception() noexcept;

// The body of a call that does no arithmetic on floats and needs little stack.
TicStatus caught(const auto& action) noexcept {
  try {
    action();
    return TIC_OK;
  } catch (...) {
    return status_of_current_exception();
  }
}

// The body of any other. `action` runs in the standard floating-point mode, with enough stack for a driver.
TicStatus guarded(Job action) noexcept;

template <class T>
T required(T handle, const char* name) {
  if (!handle) fail(TIC_INVALID_ARGUMENT, "'", name, "' is null");
  return handle;
}

inline Instance& instance_of(const TicInstance* instance) {
  Instance& current = *required(instance, "instance")->current;
  if (current.device().is_gpu()) current.device().require_usable();
  return current;
}

inline const std::shared_ptr<Device>& device_of(const TicDevice* device) {
  required(device, "device")->device->require_usable();
  return device->device;
}

// Memory of the caller's that a call is about to read or write.
template <class T>
T* host_memory(T* data, size_t size, const char* name = "data") {
  HostWrites::settle(required(data, name), size);
  return data;
}

// Clears an output, so that it is never left undefined by a failure.
template <class T>
T& output(T* pointer, const char* name) {
  return *required(pointer, name) = T{};
}

// A program built with an older header gives a shorter struct, whose later members are taken as zero.
template <class Desc>
Desc read_desc(const Desc* desc, const char* name, size_t oldest_size = sizeof(Desc)) {
  Desc known{};
  if (!desc) return known;
  const size_t size =
      std::clamp(desc->struct_size, oldest_size, sizeof(Desc)) / alignof(Desc) * alignof(Desc);
  check_struct_size(desc, desc->struct_size, size, name);
  std::memcpy(&known, desc, size);
  return known;
}

// The bytes of an image's texels. Fails if the shape is not one.
size_t image_size(const TicImageShape& shape);

// The device as the class that `api` names.
template <class OwnDevice>
OwnDevice& adopted(TicDevice* device, const char* api) {
  auto* own = dynamic_cast<OwnDevice*>(device_of(device).get());
  if (!own || !own->is_adopted())
    fail(TIC_INVALID_ARGUMENT, "only an adopted ", api, " device can wrap that");
  return *own;
}

// The body of a call that wraps `size` bytes of the caller's, or an image. `wrap` takes the device and the
// size, and gives the memory.
template <class OwnDevice>
TicBuffer* wrap_buffer(TicDevice* device, const char* api, size_t size, const TicImageShape* image,
                       const auto& wrap) {
  OwnDevice& own = adopted<OwnDevice>(device, api);
  if (!image && (size == 0 || size % word_size != 0))
    fail(TIC_INVALID_ARGUMENT, "a wrapped buffer's size must be a positive multiple of 4, not ", size);
  if (image) size = image_size(*image);
  return new TicBuffer{device->device, wrap(own, size), size, image ? *image : TicImageShape{}};
}

}  // namespace tic::rt
