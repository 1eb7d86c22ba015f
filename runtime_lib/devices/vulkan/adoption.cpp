// The calls of <tic/vulkan.h>.
#include "devices/vulkan/backend.h"
#include "devices/vulkan/formats.h"
#include "devices/vulkan/image.h"
#include "devices/vulkan/physical_device.h"
#include "gpu/wrapping.h"

using namespace tic::rt;

namespace {

constexpr size_t released_features_size = offsetof(TicVulkanFeatures, storageBuffer8And16BitAccess);

TicVulkanFeatures read_features(const TicVulkanFeatures* features) {
  return read_desc(features, "TicVulkanFeatures", released_features_size);
}

// Vulkan can be asked no more than this about an object.
void check_size(const vulkan::Context& context, auto requirements_of, auto handle, const char* noun,
                size_t size) {
  VkMemoryRequirements needs{};
  requirements_of(context.device, handle, &needs);
  if (needs.size < size)
    fail(TIC_INVALID_ARGUMENT, "the ", noun, " is said to have ", size, " bytes, but has at most ",
         needs.size);
}

// Fails unless kernels read and write texels of the image's format as Vulkan does.
TextureShape shape_of(const TicVulkanImageDesc& desc) {
  if (desc.format == VK_FORMAT_UNDEFINED)
    fail(TIC_INVALID_ARGUMENT, "set TicVulkanImageDesc::format to the VkFormat that the image was made with");
  const TicFormat format = vulkan::tic_format(desc.format);
  if (format == TIC_FORMAT_NONE)
    fail(TIC_UNSUPPORTED, "kernels would misread an image of VkFormat ", static_cast<int>(desc.format),
         ", which is no TicFormat; blit or copy it to one that is");
  return {
      {format, desc.width, desc.height, desc.depth}, std::max(desc.levels, 1u), std::max(desc.layers, 1u)};
}

const vulkan::Context& adopted_context(const TicDevice* device) {
  return gpu::adopted<vulkan::Backend>(device, "Vulkan").context();
}

}  // namespace

TicStatus tic_vulkan_features(const TicBundle* bundle, TicVulkanFeatures* features) {
  return guarded([&] {
    TicVulkanFeatures needed = read_features(required(features, "features"));
    const Target& target = find_target(*required(bundle, "bundle")->bundle, "vulkan");
    for (const char* capability : std::span(target.capabilities, target.capability_count))
      needed.*vulkan::feature_for(capability) = VK_TRUE;
    const size_t size =
        features->struct_size == released_features_size ? released_features_size : sizeof needed;
    if (size < sizeof needed && needed.storageBuffer8And16BitAccess)
      fail(TIC_UNSUPPORTED,
           "this bundle needs 'narrow_storage'; build the program with a later <tic/vulkan.h>");
    std::memcpy(features, &needed, size);
  });
}

TicStatus tic_vulkan_device_adopt(const TicVulkanDeviceDesc* desc, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    TicVulkanDeviceDesc options = read_desc(required(desc, "desc"), "TicVulkanDeviceDesc",
                                            offsetof(TicVulkanDeviceDesc, float_controls));
    const TicVulkanFeatures enabled = read_features(options.features);
    options.features = &enabled;
    required(options.instance, "instance");
    required(options.physical_device, "physical_device");
    required(options.device, "device");
    required(options.queue, "queue");
    if (!options.lock_queue != !options.unlock_queue || !options.create_buffer != !options.destroy_buffer)
      fail(TIC_INVALID_ARGUMENT, "give lock_queue with unlock_queue, and create_buffer with destroy_buffer");
    vulkan::driver.claim("vulkan");
    result =
        new TicDevice{gpu::make_device(std::make_shared<vulkan::Backend>(vulkan::adopt_context(options)))};
  });
}

TicStatus tic_vulkan_buffer_wrap(TicDevice* device, VkBuffer handle, size_t size, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    const vulkan::Context& context = adopted_context(device);
    result = gpu::wrap_buffer(*device, vulkan::to_number(handle), size, [&] {
      check_size(context, context.vkGetBufferMemoryRequirements, required(handle, "handle"), "buffer", size);
    });
  });
}

TicStatus tic_vulkan_texture_wrap(TicDevice* device, const TicVulkanImageDesc* desc, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    const TicVulkanImageDesc image =
        read_desc(required(desc, "desc"), "TicVulkanImageDesc", offsetof(TicVulkanImageDesc, usage));
    if (image.layout == VK_IMAGE_LAYOUT_UNDEFINED || image.layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
      fail(TIC_INVALID_ARGUMENT, "an image cannot be put back in that layout; transition it first");
    const TextureShape shape = shape_of(image);
    const vulkan::Context& context = adopted_context(device);
    gpu::check_shape(shape);
    // A driver may keep 24 bits of depth in three bytes.
    const size_t least = gpu::size_in_buffer({shape, 1, shape.layers}) / (is_depth(shape.format) ? 2 : 1);
    check_size(context, context.vkGetImageMemoryRequirements, required(image.image, "image"), "image", least);
    result = gpu::wrap_image(*device, std::make_unique<vulkan::Image>(context, shape, image));
  });
}

TicStatus tic_vulkan_begin(TicInstance* instance, VkCommandBuffer commands, uint64_t frame) {
  return guarded([&] { gpu::begin_recording(instance_of(instance), "vulkan", commands, frame); });
}

TicStatus tic_vulkan_write_buffer(TicInstance* instance, TicBuffer* buffer, size_t offset, const void* data,
                                  size_t size) {
  return guarded([&] { gpu::record_write(instance_of(instance), buffer, offset, data, size); });
}

TicStatus tic_vulkan_end(TicInstance* instance) {
  return guarded([&] { instance_of(instance).recording().end(); });
}

TicStatus tic_vulkan_retire(TicInstance* instance, uint64_t frame) {
  return guarded([&] { instance_of(instance).recording().retire(frame); });
}
