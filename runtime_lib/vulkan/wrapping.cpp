#include "vulkan/wrapping.h"

#include "error.h"

namespace tic::rt::vulkan {
namespace {

constexpr std::pair<VkFormat, TicFormat> formats[] = {{VK_FORMAT_R8_UNORM, TIC_FORMAT_R8},
                                                      {VK_FORMAT_R8G8_UNORM, TIC_FORMAT_RG8},
                                                      {VK_FORMAT_R8G8B8A8_UNORM, TIC_FORMAT_RGBA8},
                                                      {VK_FORMAT_R16_SFLOAT, TIC_FORMAT_R16F},
                                                      {VK_FORMAT_R16G16_SFLOAT, TIC_FORMAT_RG16F},
                                                      {VK_FORMAT_R16G16B16A16_SFLOAT, TIC_FORMAT_RGBA16F},
                                                      {VK_FORMAT_R32_SFLOAT, TIC_FORMAT_R32F},
                                                      {VK_FORMAT_R32G32_SFLOAT, TIC_FORMAT_RG32F},
                                                      {VK_FORMAT_R32G32B32A32_SFLOAT, TIC_FORMAT_RGBA32F}};

void check_size(const Context& context, auto requirements_of, auto handle, const char* noun, size_t size) {
  VkMemoryRequirements needs{};
  requirements_of(context.device, handle, &needs);
  if (needs.size < size)
    fail(TIC_INVALID_ARGUMENT, "the ", noun, " is said to have ", size, " bytes, but has at most ",
         needs.size);
}

}  // namespace

TicImageShape shape_of(const TicVulkanImageDesc& desc) {
  for (const auto& [theirs, ours] : formats) {
    if (theirs == desc.format) return {ours, desc.width, desc.height, desc.depth};
  }
  if (desc.format == VK_FORMAT_UNDEFINED)
    fail(TIC_INVALID_ARGUMENT, "set TicVulkanImageDesc::format to the VkFormat that the image was made with");
  fail(TIC_UNSUPPORTED, "kernels would misread an image of VkFormat ", static_cast<int>(desc.format),
       ": they take R, RG or RGBA of 8-bit UNORM, or of 16-bit or 32-bit SFLOAT, and no depth, sRGB or BGRA "
       "format; blit or copy it to such an image");
}

void check_size(const Context& context, VkBuffer buffer, size_t size) {
  check_size(context, context.vkGetBufferMemoryRequirements, buffer, "buffer", size);
}

void check_size(const Context& context, VkImage image, size_t size) {
  check_size(context, context.vkGetImageMemoryRequirements, image, "image", size);
}

}  // namespace tic::rt::vulkan
