#include "vulkan/vulkan_device.h"

#include "handles.h"
#include "vulkan/executor.h"
#include "vulkan/physical_device.h"
#include "vulkan/wrapping.h"

namespace tic::rt::vulkan {
namespace {

class VulkanProgram final : public Program {
 public:
  VulkanProgram(std::shared_ptr<Context> context, const Bundle& bundle, const Target& target,
                Transfers& transfers)
      : context_(std::move(context)),
        bundle_(bundle),
        target_(target),
        transfers_(transfers),
        pipelines_(*context_, target, bundle.fast_math) {}

  std::unique_ptr<Executor> instantiate() override {
    return create_executor(bundle_, target_, pipelines_, transfers_);
  }

 private:
  // Shared, because Device destroys its programs after its subclass is gone.
  std::shared_ptr<Context> context_;
  const Bundle& bundle_;
  const Target& target_;
  Transfers& transfers_;
  Pipelines pipelines_;
};

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(std::shared_ptr<Context> context)
      : context_(std::move(context)), transfers_(*context_) {
    info_ = {.target = "vulkan",
             .name = context_->properties.deviceName,
             .driver = context_->driver.c_str(),
             .is_software = context_->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
             .capabilities = context_->capabilities.data(),
             .capability_count = context_->capabilities.size(),
             .limits = &context_->limits};
  }

  std::shared_ptr<Memory> allocate(size_t size) override {
    auto memory = std::make_shared<DeviceMemory>(transfers_, size);
    transfers_.run([&](CommandStream& stream) {
      context_->vkCmdFillBuffer(stream.next(), memory->buffer(), 0, VK_WHOLE_SIZE, 0);
    });
    return memory;
  }

  bool is_adopted() const { return context_->is_adopted(); }
  Transfers& transfers() { return transfers_; }

 private:
  std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) override {
    return std::make_unique<VulkanProgram>(context_, bundle, target, transfers_);
  }

  std::shared_ptr<Context> context_;
  Transfers transfers_;
};

}  // namespace

size_t count_devices() { return count_physical_devices(); }

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  return std::make_shared<VulkanDevice>(create_context(desc));
}

}  // namespace tic::rt::vulkan

using namespace tic::rt;
using vulkan::DeviceMemory;
using vulkan::VulkanDevice;

TicStatus tic_vulkan_features(const TicBundle* bundle, TicVulkanFeatures* features) {
  return guarded([&] {
    read_desc(required(features, "features"), "TicVulkanFeatures");
    const Target& target = find_target(*required(bundle, "bundle")->bundle, "vulkan");
    for (const char* capability : std::span(target.capabilities, target.capability_count))
      features->*vulkan::feature_for(capability) = VK_TRUE;
  });
}

TicStatus tic_vulkan_device_adopt(const TicVulkanDeviceDesc* desc, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    const TicVulkanDeviceDesc options = read_desc(required(desc, "desc"), "TicVulkanDeviceDesc",
                                                  offsetof(TicVulkanDeviceDesc, float_controls));
    read_desc(options.features, "TicVulkanFeatures");
    required(options.instance, "instance");
    required(options.physical_device, "physical_device");
    required(options.device, "device");
    required(options.queue, "queue");
    if (!options.lock_queue != !options.unlock_queue || !options.create_buffer != !options.destroy_buffer)
      fail(TIC_INVALID_ARGUMENT, "give lock_queue with unlock_queue, and create_buffer with destroy_buffer");
    claim_driver("vulkan");
    result = new TicDevice{std::make_shared<VulkanDevice>(vulkan::adopt_context(options))};
  });
}

TicStatus tic_vulkan_buffer_wrap(TicDevice* device, VkBuffer handle, size_t size, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    result = wrap_buffer<VulkanDevice>(device, "Vulkan", size, nullptr, [&](VulkanDevice& own, size_t) {
      vulkan::check_size(own.transfers().context(), required(handle, "handle"), size);
      return std::make_shared<DeviceMemory>(own.transfers(), handle);
    });
  });
}

TicStatus tic_vulkan_texture_wrap(TicDevice* device, const TicVulkanImageDesc* desc, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    const TicVulkanImageDesc image = read_desc(required(desc, "desc"), "TicVulkanImageDesc");
    if (image.layout == VK_IMAGE_LAYOUT_UNDEFINED || image.layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
      fail(TIC_INVALID_ARGUMENT, "an image cannot be put back in that layout; transition it first");
    const TicImageShape shape = vulkan::shape_of(image);
    result = wrap_buffer<VulkanDevice>(device, "Vulkan", 0, &shape, [&](VulkanDevice& own, size_t size) {
      vulkan::check_size(own.transfers().context(), required(image.image, "image"), size);
      return std::make_shared<DeviceMemory>(own.transfers(), size,
                                            vulkan::Image{image.image, image.layout, shape});
    });
  });
}

TicStatus tic_vulkan_image_wrap(TicDevice*, VkImage, VkImageLayout, TicImageShape, TicBuffer** buffer) {
  return caught([&] {
    output(buffer, "buffer");
    fail(TIC_UNSUPPORTED,
         "tic_vulkan_image_wrap is not told the image's VkFormat, so it could misread a depth, sRGB or BGRA "
         "image; call tic_vulkan_texture_wrap, with the image, layout, VkFormat and extents in a "
         "TicVulkanImageDesc");
  });
}

TicStatus tic_vulkan_begin(TicInstance* instance, VkCommandBuffer commands, uint64_t frame) {
  return guarded([&] { instance_of(instance).recording().begin(required(commands, "commands"), frame); });
}

TicStatus tic_vulkan_end(TicInstance* instance) {
  return guarded([&] { instance_of(instance).recording().end(); });
}

TicStatus tic_vulkan_retire(TicInstance* instance, uint64_t frame) {
  return guarded([&] { instance_of(instance).recording().retire(frame); });
}
