// Runs kernels on an engine's Vulkan device, with its buffers and images, in its command buffers. C99.
#ifndef TIC_VULKAN_H
#define TIC_VULKAN_H

#include <tic/runtime.h>
#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Devices ----

typedef struct TicVulkanFeatures {
  size_t struct_size;
  VkBool32 shaderFloat64;
  VkBool32 shaderInt64;
  VkBool32 shaderBufferInt64Atomics;      // of VK_KHR_shader_atomic_int64 or Vulkan 1.2
  VkBool32 shaderBufferFloat32AtomicAdd;  // with shaderBufferFloat32Atomics, of VK_EXT_shader_atomic_float
  VkBool32 subgroup_arithmetic;           // a property of the physical device: there is nothing to enable
  VkBool32 padding;                       // the struct's size must tell whether it has what follows
  VkBool32 storageBuffer8And16BitAccess;  // both; the first is of VK_KHR_8bit_storage or Vulkan 1.2
  VkBool32 shaderFloat16;                 // of VK_KHR_shader_float16_int8 or Vulkan 1.2
  VkBool32 shaderInt8And16;               // both; the first is of the same
  VkBool32 more_padding;
} TicVulkanFeatures;

// Sets the members that the bundle needs and leaves the others, so that several bundles add up. Code is
// faster on a device that also has the float atomics, and the narrow storage and arithmetic.
TIC_API TicStatus tic_vulkan_features(const TicBundle* bundle, TicVulkanFeatures* features);

// A buffer with memory bound to it.
typedef struct TicVulkanAllocation {
  VkBuffer buffer;
  void* mapped;  // if asked for: host-visible and coherent
  void* user;    // such as a VmaAllocation
} TicVulkanAllocation;

typedef struct TicVulkanDeviceDesc {
  size_t struct_size;
  VkInstance instance;  // for Vulkan 1.1 or later
  VkPhysicalDevice physical_device;
  VkDevice device;
  VkQueue queue;  // with compute; tic submits to it for all but recorded launches
  uint32_t queue_family;
  const TicVulkanFeatures* features;                 // those enabled on the device; the default is none
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;  // the default is the system loader's
  VkPipelineCache pipeline_cache;
  VkBufferUsageFlags buffer_usage;  // for tic's buffers, beside storage, transfer, indirect, vertex and index
  bool debug_utils;                 // VK_EXT_debug_utils is enabled: name objects and label dispatches
  void* user;
  // Called around each use of the queue, if other threads submit to it.
  void (*lock_queue)(void* user);
  void (*unlock_queue)(void* user);
  // The default gives each buffer a VkDeviceMemory of its own.
  VkResult (*create_buffer)(void* user, const VkBufferCreateInfo* info, bool mapped,
                            TicVulkanAllocation* allocation);
  void (*destroy_buffer)(void* user, const TicVulkanAllocation* allocation);
  // VK_KHR_shader_float_controls or Vulkan 1.2 is enabled: shaders then keep subnormal floats, if the device
  // can.
  bool float_controls;
} TicVulkanDeviceDesc;

// The handles stay the caller's, and must outlive everything made on the result.
TIC_API TicStatus tic_vulkan_device_adopt(const TicVulkanDeviceDesc* desc, TicDevice** device);

// ---- Buffers and images ----

// `handle` has storage and both transfer usages, and `size` is a multiple of 4. It stays the caller's.
TIC_API TicStatus tic_vulkan_buffer_wrap(TicDevice* device, VkBuffer handle, size_t size, TicBuffer** buffer);

typedef struct TicVulkanImageDesc {
  size_t struct_size;
  VkImage image;                  // with one sample
  VkImageLayout layout;           // that it is in before and after each launch
  VkFormat format;                // that it was made with; one that is no TicFormat is refused
  uint32_t width, height, depth;  // 0 for an axis that it lacks
  uint32_t padding;               // the struct's size must tell whether it has what follows
  // That it was made with, in optimal tiling. A launch binds it in place if it has the sampled usage to be
  // read, and the storage usage to be stored to. Otherwise it is copied. The default is the two transfer
  // usages.
  VkImageUsageFlags usage;
  uint32_t levels, layers;  // that kernels may use, from the first on; the default is 1
} TicVulkanImageDesc;

// Makes an image a texture argument.
TIC_API TicStatus tic_vulkan_texture_wrap(TicDevice* device, const TicVulkanImageDesc* desc,
                                          TicBuffer** buffer);

// ---- Recording ----

// Until tic_vulkan_end, the instance's launches go into `commands`, which is recording and outside a render
// pass. Nothing is submitted, and only the zeroing of new memory is waited for. They come after all commands
// before them and before all after them, and change the compute pipeline, its set 0 and the push constants.
//
// `frame` is any number that never falls. Writes to the instance's dense fields are recorded too. They, and a
// launch's host arrays, are copied by the call. A launch is refused if it may write a host array, or reads
// back. Until `commands` is submitted, so is any other call on the instance's fields, or on a buffer that it
// would overtake.
TIC_API TicStatus tic_vulkan_begin(TicInstance* instance, VkCommandBuffer commands, uint64_t frame);
// As tic_buffer_write, but into the instance's open recording. `data` is copied by the call.
TIC_API TicStatus tic_vulkan_write_buffer(TicInstance* instance, TicBuffer* buffer, size_t offset,
                                          const void* data, size_t size);
TIC_API TicStatus tic_vulkan_end(TicInstance* instance);

// Says that the device has finished all frames up to `frame`. Delivers their printed lines, results and
// timings, reports their first failed check, and lets later frames reuse what they held. Call it each frame,
// and for the last one before reloading or destroying the instance. A frame that was not submitted counts as
// dropped.
TIC_API TicStatus tic_vulkan_retire(TicInstance* instance, uint64_t frame);

#ifdef __cplusplus
}
#endif

#endif  // TIC_VULKAN_H
