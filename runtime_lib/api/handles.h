// What the files of the C ABI share: the handles, null checks, and turning exceptions into statuses.
#pragma once

#include <tic/runtime.h>
#include <cstring>

#include "error.h"
#include "instance/handle.h"

struct TicDevice {
  std::shared_ptr<tic::rt::Device> device;
};

struct TicBundle {
  std::shared_ptr<const tic::rt::Bundle> bundle;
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

// The body of one that destroys. There is no status to return, so a failure has to show by itself.
void destroy(const Device& device, Job action) noexcept;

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

// Fails unless these bytes of the buffer can be copied to or from `data`.
Memory& buffer_range(TicBuffer* buffer, size_t offset, const void* data, size_t size);

// Clears an output, so that it is never left undefined by a failure.
template <class T>
T& output(T* pointer, const char* name) {
  return *required(pointer, name) = T{};
}

// A program built with the header of release 0.1 may give a shorter struct, whose later members are taken as
// zero.
template <class Desc>
Desc read_desc(const Desc* desc, const char* name, size_t released_size = sizeof(Desc)) {
  Desc known{};
  if (!desc) return known;
  const size_t size = desc->struct_size == released_size ? released_size : sizeof(Desc);
  check_struct_size(desc, desc->struct_size, size, name);
  std::memcpy(&known, desc, size);
  return known;
}

// `settings`, with the caller's list of changes.
Settings changed_settings(const Bundle& bundle, Settings settings, const TicSettingValue* values,
                          size_t count);

}  // namespace tic::rt
