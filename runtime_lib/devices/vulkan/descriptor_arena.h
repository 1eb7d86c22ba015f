// Hands out descriptor sets of storage buffers, and takes them all back at once.
#pragma once

#include "devices/vulkan/context.h"
#include "gpu/backend.h"

namespace tic::rt::vulkan {

class DescriptorArena final : public gpu::BindingPool {
 public:
  explicit DescriptorArena(const Context& context) : context_(context) {}

  uint64_t bind(const gpu::Pipeline& pipeline, std::span<const gpu::Range> ranges) override;
  void reset() override;

 private:
  struct Pool {
    Owned<VkDescriptorPool, &Functions::vkDestroyDescriptorPool> handle;
    uint32_t capacity;  // in descriptors, and in sets
    uint32_t used;
  };

  Pool& pool_with_room(uint32_t descriptors);

  const Context& context_;
  std::vector<Pool> pools_;
  std::vector<VkDescriptorBufferInfo> buffers_;
};

}  // namespace tic::rt::vulkan
