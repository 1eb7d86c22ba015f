// The execution modes that make a device keep to IEEE arithmetic. A bundle must run on devices without them,
// so its shaders declare none, and each gets those of the device when its pipeline is made.
#pragma once

#include <cstdint>
#include <vector>

#include "devices/vulkan/driver.h"

namespace tic::rt::vulkan {

// Under --fast-math it adds only the rounding mode, since the others can cost time.
void declare_float_controls(std::vector<uint32_t>& module,
                            const VkPhysicalDeviceFloatControlsProperties& device, bool fast_math);

}  // namespace tic::rt::vulkan
