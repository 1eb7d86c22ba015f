// Applies TicDeviceDesc::select to a driver's list of devices.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tic::rt {

struct DeviceCandidate {
  std::string name;
  int preference = 0;  // higher is better
  std::string fault;   // if not empty, why it cannot be used; follows its name, as in "lacks Vulkan 1.1"
};

// The index of the best usable candidate that `select` matches; null matches all. Fails with TIC_NO_DEVICE.
// `api` is for messages, such as "Vulkan".
size_t choose_device(std::span<const DeviceCandidate> candidates, std::string_view api, const char* select);

}  // namespace tic::rt
