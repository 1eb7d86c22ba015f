#include "devices/vulkan/physical_device.h"

#include <algorithm>

#include "bytes.h"
#include "error.h"
#include "gpu/limits.h"

namespace tic::rt::vulkan {
namespace {

// The specification's table "Required Limits".
constexpr TicLimits minimum_limits{.buffer_size = uint64_t{1} << 27,
                                   .buffer_count = 4,
                                   .offset_alignment = 256,
                                   .group_size = 128,
                                   .group_count = 65535,
                                   .push_size = 128};

bool has_extension(const Context& context, VkPhysicalDevice device, std::string_view name) {
  uint32_t count = 0;
  check(context.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), "list extensions");
  std::vector<VkExtensionProperties> extensions(count);
  check(context.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data()),
        "list extensions");
  return std::ranges::any_of(extensions,
                             [&](const auto& extension) { return extension.extensionName == name; });
}

template <class T>
T query_properties(const Context& context, VkPhysicalDevice device, VkStructureType type) {
  T part{.sType = type};  // NOLINT(bugprone-invalid-enum-default-initialization): the driver fills it
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &part};
  context.vkGetPhysicalDeviceProperties2(device, &all);
  return part;
}

// All false if the device lacks the extension, whose structure it then must not be given.
template <class T>
T query_features(const Context& context, VkPhysicalDevice device, const char* extension,
                 VkStructureType type) {
  T part{.sType = type};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &part};
  if (has_extension(context, device, extension)) context.vkGetPhysicalDeviceFeatures2(device, &all);
  return part;
}

bool has_subgroups(const Context& context, VkPhysicalDevice device) {
  const auto subgroups = query_properties<VkPhysicalDeviceSubgroupProperties>(
      context, device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  constexpr VkSubgroupFeatureFlags needed =
      VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
  return (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
         (subgroups.supportedOperations & needed) == needed;
}

std::string describe_driver(const Context& context, VkPhysicalDevice device) {
  const uint32_t version = context.properties.apiVersion;
  const std::string api = concat("Vulkan ", VK_API_VERSION_MAJOR(version), ".", VK_API_VERSION_MINOR(version),
                                 ".", VK_API_VERSION_PATCH(version));
  // Each vendor packs `driverVersion` in its own way, so without the extension it stays a number.
  if (!has_extension(context, device, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
    return concat("version ", context.properties.driverVersion, ", ", api);
  }
  const auto driver = query_properties<VkPhysicalDeviceDriverProperties>(
      context, device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  return concat(driver.driverName, " ", driver.driverInfo, ", ", api);
}

// A device's layers are those enabled for its instance, by the caller or by the environment.
bool is_validated(const Context& context, VkPhysicalDevice device) {
  uint32_t count = 0;
  check(context.vkEnumerateDeviceLayerProperties(device, &count, nullptr), "list its layers");
  std::vector<VkLayerProperties> layers(count);
  check(context.vkEnumerateDeviceLayerProperties(device, &count, layers.data()), "list its layers");
  return std::ranges::any_of(layers, [](const VkLayerProperties& layer) {
    return layer.layerName == std::string_view("VK_LAYER_KHRONOS_validation");
  });
}

uint32_t timestamp_bits(const Context& context, VkPhysicalDevice device) {
  uint32_t count = context.queue_family + 1;
  std::vector<VkQueueFamilyProperties> families(count);
  context.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  return families.back().timestampValidBits;
}

TicLimits limits_of(const VkPhysicalDeviceLimits& limits) {
  return {.buffer_size = limits.maxStorageBufferRange,
          .buffer_count = std::min({limits.maxPerStageDescriptorStorageBuffers,
                                    limits.maxDescriptorSetStorageBuffers, limits.maxPerStageResources}),
          .offset_alignment = static_cast<uint32_t>(
              std::max<VkDeviceSize>(limits.minStorageBufferOffsetAlignment, word_size)),
          .group_size = std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]),
          .group_count = limits.maxComputeWorkGroupCount[0],
          .push_size = limits.maxPushConstantsSize};
}

}  // namespace

void Features::enable(const char* capability, const char* extension, auto& feature) {
  capabilities.push_back(capability);
  extensions.push_back(extension);
  feature.pNext = std::exchange(chain, &feature);
}

Features::Features(const Context& context, VkPhysicalDevice physical) {
  VkPhysicalDevice16BitStorageFeatures shorts{.sType =
                                                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDeviceFeatures2 available{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      .pNext = &shorts};
  context.vkGetPhysicalDeviceFeatures2(physical, &available);
  core = {.shaderFloat64 = available.features.shaderFloat64, .shaderInt64 = available.features.shaderInt64};
  if (core.shaderFloat64) capabilities.push_back("float64");
  if (core.shaderInt64) capabilities.push_back("int64");

  const auto integers = query_features<VkPhysicalDeviceShaderAtomicInt64Features>(
      context, physical, VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);
  if (core.shaderInt64 && integers.shaderBufferInt64Atomics) {
    int64_atomics_ = {.sType = integers.sType, .shaderBufferInt64Atomics = VK_TRUE};
    enable("int64_atomics", VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME, int64_atomics_);
  }
  const auto floats = query_features<VkPhysicalDeviceShaderAtomicFloatFeaturesEXT>(
      context, physical, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
  if (floats.shaderBufferFloat32Atomics && floats.shaderBufferFloat32AtomicAdd) {
    float_atomics_ = {.sType = floats.sType,
                      .shaderBufferFloat32Atomics = VK_TRUE,
                      .shaderBufferFloat32AtomicAdd = VK_TRUE};
    enable("float_atomics", VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, float_atomics_);
  }
  const auto bytes = query_features<VkPhysicalDevice8BitStorageFeatures>(
      context, physical, VK_KHR_8BIT_STORAGE_EXTENSION_NAME,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES);
  if (bytes.storageBuffer8BitAccess && shorts.storageBuffer16BitAccess) {
    short_storage_ = {.sType = shorts.sType,
                      .pNext = std::exchange(chain, &short_storage_),
                      .storageBuffer16BitAccess = VK_TRUE};
    byte_storage_ = {.sType = bytes.sType, .storageBuffer8BitAccess = VK_TRUE};
    enable("narrow_storage", VK_KHR_8BIT_STORAGE_EXTENSION_NAME, byte_storage_);
  }
  const auto halves = query_features<VkPhysicalDeviceShaderFloat16Int8Features>(
      context, physical, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
  core.shaderInt16 = available.features.shaderInt16 && halves.shaderInt8;
  if (halves.shaderFloat16 || core.shaderInt16) {
    small_arithmetic_ = {
        .sType = halves.sType, .shaderFloat16 = halves.shaderFloat16, .shaderInt8 = core.shaderInt16};
    enable(halves.shaderFloat16 ? "half_arithmetic" : "narrow_arithmetic",
           VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, small_arithmetic_);
    if (halves.shaderFloat16 && core.shaderInt16) capabilities.push_back("narrow_arithmetic");
  }
  if (has_subgroups(context, physical)) capabilities.push_back("subgroups");
  // A device that has the second must have it enabled.
  for (const char* name : {VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, "VK_KHR_portability_subset"})
    if (has_extension(context, physical, name)) extensions.push_back(name);
}

VkBool32 TicVulkanFeatures::* feature_for(std::string_view capability) {
  if (capability == "float64") return &TicVulkanFeatures::shaderFloat64;
  if (capability == "int64") return &TicVulkanFeatures::shaderInt64;
  if (capability == "int64_atomics") return &TicVulkanFeatures::shaderBufferInt64Atomics;
  if (capability == "float_atomics") return &TicVulkanFeatures::shaderBufferFloat32AtomicAdd;
  if (capability == "subgroups") return &TicVulkanFeatures::subgroup_arithmetic;
  if (capability == "narrow_storage") return &TicVulkanFeatures::storageBuffer8And16BitAccess;
  if (capability == "half_arithmetic") return &TicVulkanFeatures::shaderFloat16;
  if (capability == "narrow_arithmetic") return &TicVulkanFeatures::shaderInt8And16;
  fail(TIC_UNSUPPORTED, "this runtime does not know the capability '", capability, "'");
}

void read_properties(Context& context, VkPhysicalDevice physical) {
  const auto maintenance = query_properties<VkPhysicalDeviceMaintenance3Properties>(
      context, physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
  context.physical_device = physical;
  context.max_allocation_size = maintenance.maxMemoryAllocationSize;
  context.vkGetPhysicalDeviceMemoryProperties(physical, &context.memory);
  context.limits = limits_of(context.properties.limits);
  context.driver = describe_driver(context, physical);
  context.timestamp_bits = timestamp_bits(context, physical);
  context.is_validated = is_validated(context, physical);
}

void read_float_controls(Context& context, VkPhysicalDevice physical) {
  if (!has_extension(context, physical, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME)) return;
  context.float_controls = query_properties<VkPhysicalDeviceFloatControlsProperties>(
      context, physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
}

void lower_to_minimum(TicLimits& limits) { limits = gpu::lowered(limits, minimum_limits); }

}  // namespace tic::rt::vulkan
