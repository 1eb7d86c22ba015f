// Readings of the queue's clock, through a query pool.
#pragma once

#include "devices/vulkan/command_stream.h"

namespace tic::rt::vulkan {

class QueryPool final : public gpu::Timestamps {
 public:
  QueryPool(const Context& context, CommandStream& stream, size_t count);

  void write(size_t slot) override;
  double seconds_between(size_t first, size_t second) override;

 private:
  uint64_t read(size_t slot) const;

  const Context& context_;
  CommandStream& stream_;
  Owned<VkQueryPool, &Functions::vkDestroyQueryPool> pool_;
};

}  // namespace tic::rt::vulkan
