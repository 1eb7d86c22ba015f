// A VkBuffer with memory of its own, or from the caller's allocator.
#pragma once

#include <cstddef>

#include "devices/vulkan/context.h"
#include "gpu/backend.h"

namespace tic::rt::vulkan {

using gpu::Residence;

inline VkBuffer handle_of(const gpu::Buffer& buffer) { return from_number<VkBuffer>(buffer.handle); }

class Allocation final : public gpu::Buffer {
 public:
  Allocation(Context& context, size_t size, Residence residence);

 private:
  struct Uncount {
    void operator()(Context* context) const { --context->allocation_count; }
  };

  struct GiveBack {
    const Context* context;
    void operator()(TicVulkanAllocation* allocation) const;
  };

  void allocate_own(Context& context, const VkBufferCreateInfo& info, Residence residence);

  std::unique_ptr<TicVulkanAllocation, GiveBack> callers_;
  std::unique_ptr<Context, Uncount> counted_;
  Owned<VkDeviceMemory, &Functions::vkFreeMemory> memory_;
  Owned<VkBuffer, &Functions::vkDestroyBuffer> buffer_;
};

}  // namespace tic::rt::vulkan
