// What a physical device offers, in the terms that bundles use: capabilities and limits.
#pragma once

#include "devices/vulkan/context.h"

namespace tic::rt::vulkan {

// The parts of a VkDeviceCreateInfo that enable every capability the device has.
class Features {
 public:
  Features(const Context& context, VkPhysicalDevice physical);
  Features(const Features&) = delete;

  std::vector<const char*> capabilities;
  std::vector<const char*> extensions;
  VkPhysicalDeviceFeatures core{};
  void* chain = nullptr;

 private:
  void enable(const char* capability, const char* extension, auto& feature);

  VkPhysicalDeviceShaderAtomicInt64Features int64_atomics_{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics_{};
  VkPhysicalDevice8BitStorageFeatures byte_storage_{};
  VkPhysicalDevice16BitStorageFeatures short_storage_{};
  VkPhysicalDeviceShaderFloat16Int8Features small_arithmetic_{};
};

// The member that stands for a capability. Fails if there is none.
VkBool32 TicVulkanFeatures::* feature_for(std::string_view capability);

// Fills in the context's memory properties, limits, clock and driver. Its `properties` and `queue_family`
// must be set.
void read_properties(Context& context, VkPhysicalDevice physical);

// Leaves them zero if the device has none. `Features` enables them.
void read_float_controls(Context& context, VkPhysicalDevice physical);

// To the least that Vulkan 1.1 guarantees.
void lower_to_minimum(TicLimits& limits);

}  // namespace tic::rt::vulkan
