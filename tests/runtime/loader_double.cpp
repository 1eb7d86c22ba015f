#include "loader_double.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>

Imitation& imitation() {
  static Imitation state;
  return state;
}

namespace {

std::map<std::string, PFN_vkVoidFunction> real_functions;
size_t described_devices = 0;

#define REAL(name) reinterpret_cast<PFN_##name>(real_functions.at(#name))

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  const VkResult imitated = imitation().create_instance;
  return imitated != VK_SUCCESS ? imitated : REAL(vkCreateInstance)(info, allocator, instance);
}

VkResult enumerate_devices(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
  if (imitation().device_types.empty()) return REAL(vkEnumeratePhysicalDevices)(instance, count, devices);
  uint32_t real_count = 0;
  REAL(vkEnumeratePhysicalDevices)(instance, &real_count, nullptr);
  std::vector<VkPhysicalDevice> real_devices(real_count);
  REAL(vkEnumeratePhysicalDevices)(instance, &real_count, real_devices.data());
  *count = imitation().device_types.size();
  if (devices) std::fill_n(devices, *count, real_devices.at(0));
  described_devices = 0;
  return VK_SUCCESS;
}

// The listed devices share one handle, so they are told apart by the order of the calls.
void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  REAL(vkGetPhysicalDeviceProperties)(device, properties);
  if (described_devices < imitation().device_types.size()) {
    properties->deviceType = imitation().device_types[described_devices];
    std::snprintf(properties->deviceName, sizeof properties->deviceName, "device %zu", described_devices++);
  }
  if (imitation().edit_properties) imitation().edit_properties(*properties);
}

void get_chained_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  REAL(vkGetPhysicalDeviceProperties2)(device, properties);
  for (auto* part = static_cast<VkBaseOutStructure*>(properties->pNext); part; part = part->pNext) {
    const auto& controls = imitation().float_controls;
    if (controls && part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES) {
      *reinterpret_cast<VkPhysicalDeviceFloatControlsProperties*>(part) = *controls;
    }
    if (part->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) continue;
    reinterpret_cast<VkPhysicalDeviceSubgroupProperties*>(part)->supportedOperations &=
        imitation().subgroup_operations;
  }
}

// A hidden extension keeps its place in the list, under no name.
VkResult enumerate_extensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                              VkExtensionProperties* extensions) {
  const VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, extensions);
  for (uint32_t i = 0; extensions && i < *count; ++i) {
    if (extensions[i].extensionName == imitation().hidden_extension) extensions[i] = {};
  }
  return result;
}

void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  REAL(vkGetPhysicalDeviceFeatures2)(device, features);
  if (imitation().edit_features) imitation().edit_features(features->features);
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  const VkResult imitated = imitation().allocate_memory;
  return imitated != VK_SUCCESS ? imitated : REAL(vkAllocateMemory)(device, info, allocator, memory);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  ++imitation().submissions;
  const VkResult imitated = imitation().submit;
  return imitated != VK_SUCCESS ? imitated : REAL(vkQueueSubmit)(queue, count, infos, fence);
}

// Really waits even when it imitates a failure, because the work on a lost device counts as ended.
VkResult wait(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all, uint64_t timeout) {
  ++imitation().waits;
  const VkResult result = REAL(vkWaitForFences)(device, count, fences, all, timeout);
  return imitation().wait != VK_SUCCESS ? imitation().wait : result;
}

VkResult fence_status(VkDevice device, VkFence fence) {
  if (imitation().wait != VK_SUCCESS) return imitation().wait;
  return imitation().fences_stay_busy ? VK_NOT_READY : REAL(vkGetFenceStatus)(device, fence);
}

VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* shader) {
  imitation().last_shader.assign(info->pCode, info->pCode + info->codeSize / 4);
  if (imitation().float_controls) return VK_ERROR_OUT_OF_HOST_MEMORY;
  return REAL(vkCreateShaderModule)(device, info, allocator, shader);
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                          const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                          VkPipeline* pipelines) {
  imitation().pipelines += static_cast<int>(count);
  return REAL(vkCreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
             VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier* memory, uint32_t buffer_count,
             const VkBufferMemoryBarrier* buffers, uint32_t image_count, const VkImageMemoryBarrier* images) {
  if ((to & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) != 0) ++imitation().barriers;
  REAL(vkCmdPipelineBarrier)(commands, from, to, flags, count, memory, buffer_count, buffers, image_count,
                             images);
}

void update_sets(VkDevice device, uint32_t count, const VkWriteDescriptorSet* writes, uint32_t copy_count,
                 const VkCopyDescriptorSet* copies) {
  for (uint32_t i = 0; i < count; ++i) {
    for (uint32_t j = 0; j < writes[i].descriptorCount; ++j) {
      imitation().bound_offsets.push_back(writes[i].pBufferInfo[j].offset);
    }
  }
  REAL(vkUpdateDescriptorSets)(device, count, writes, copy_count, copies);
}

PFN_vkVoidFunction intercept(const std::string& name, PFN_vkVoidFunction real);

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  return intercept(name, REAL(vkGetDeviceProcAddr)(device, name));
}

PFN_vkVoidFunction intercept(const std::string& name, PFN_vkVoidFunction real) {
#define REPLACE(name, function)                                       \
  {                                                                   \
    #name, reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{function}) \
  }
  static const std::map<std::string, PFN_vkVoidFunction> replacements{
      REPLACE(vkCreateInstance, create_instance),
      REPLACE(vkEnumeratePhysicalDevices, enumerate_devices),
      REPLACE(vkGetPhysicalDeviceProperties, get_properties),
      REPLACE(vkGetPhysicalDeviceProperties2, get_chained_properties),
      REPLACE(vkEnumerateDeviceExtensionProperties, enumerate_extensions),
      REPLACE(vkGetPhysicalDeviceFeatures2, get_features),
      REPLACE(vkGetDeviceProcAddr, device_function),
      REPLACE(vkAllocateMemory, allocate_memory),
      REPLACE(vkQueueSubmit, submit),
      REPLACE(vkWaitForFences, wait),
      REPLACE(vkGetFenceStatus, fence_status),
      REPLACE(vkCreateShaderModule, create_shader),
      REPLACE(vkCreateComputePipelines, create_pipelines),
      REPLACE(vkCmdPipelineBarrier, barrier),
      REPLACE(vkUpdateDescriptorSets, update_sets)};
  real_functions[name] = real;
  return replacements.contains(name) ? replacements.at(name) : real;
}

}  // namespace

extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto real = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(TIC_REAL_VULKAN_LOADER, RTLD_NOW | RTLD_LOCAL), "vkGetInstanceProcAddr"));
  return intercept(name, real(instance, name));
}
