// A test double of libvulkan.so.1. It passes every call on to the real loader, except where a test tells
// it to imitate another device or a failure.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

struct Imitation {
  // If not empty, the real device is listed once for each entry, under the name "device N".
  std::vector<VkPhysicalDeviceType> device_types;
  std::function<void(VkPhysicalDeviceProperties&)> edit_properties;
  std::function<void(VkPhysicalDeviceFeatures&)> edit_features;
  std::string hidden_extension;
  // If given, no shader reaches the real driver, which may lack them.
  std::optional<VkPhysicalDeviceFloatControlsProperties> float_controls;
  VkSubgroupFeatureFlags subgroup_operations = ~0u;  // those that may be reported
  // Each is returned in place of the real call, unless it is VK_SUCCESS.
  VkResult create_instance = VK_SUCCESS, allocate_memory = VK_SUCCESS, submit = VK_SUCCESS, wait = VK_SUCCESS;
  bool fences_stay_busy = false;  // for vkGetFenceStatus

  // Observed.
  int submissions = 0, waits = 0, pipelines = 0;
  int barriers = 0;  // that hold up a dispatch
  std::vector<VkDeviceSize> bound_offsets;
  std::vector<uint32_t> last_shader;
};

Imitation& imitation();
