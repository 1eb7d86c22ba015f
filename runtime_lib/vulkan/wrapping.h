// Checks what a caller says of its buffers and images, as far as Vulkan lets that be done.
#pragma once

#include "vulkan/device_memory.h"

namespace tic::rt::vulkan {

// Fails unless kernels read and write texels of the image's format as Vulkan does.
TicImageShape shape_of(const TicVulkanImageDesc& desc);

// Each fails if the object is smaller than `size` bytes.
void check_size(const Context& context, VkBuffer buffer, size_t size);
void check_size(const Context& context, VkImage image, size_t size);

}  // namespace tic::rt::vulkan
