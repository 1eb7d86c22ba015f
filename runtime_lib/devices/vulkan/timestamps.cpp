#include "devices/vulkan/timestamps.h"

namespace tic::rt::vulkan {

QueryPool::QueryPool(const Context& context, CommandStream& stream, size_t count)
    : context_(context), stream_(stream) {
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = static_cast<uint32_t>(count)};
  pool_ = pool_.create(context, context.vkCreateQueryPool, info, "create a query pool");
}

void QueryPool::write(size_t slot) {
  VkCommandBuffer commands = stream_.next();
  context_.vkCmdResetQueryPool(commands, pool_, slot, 1);
  context_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, slot);
}

uint64_t QueryPool::read(size_t slot) const {
  uint64_t ticks = 0;
  check(context_.vkGetQueryPoolResults(context_.device, pool_, slot, 1, sizeof ticks, &ticks, sizeof ticks,
                                       VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read a timestamp");
  return ticks;
}

double QueryPool::seconds_between(size_t first, size_t second) {
  // The clock wraps at its width.
  const uint64_t ticks = (read(second) - read(first)) & UINT64_MAX >> (64 - context_.timestamp_bits);
  return static_cast<double>(ticks) * context_.properties.limits.timestampPeriod * 1e-9;
}

}  // namespace tic::rt::vulkan
