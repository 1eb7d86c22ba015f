#include "vulkan/command_stream.h"

namespace tic::rt::vulkan {
namespace {

constexpr size_t commands_per_batch = 256;

constexpr VkPipelineStageFlags device_stages = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT |
                                               VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                               VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags device_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags device_reads =
    VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;

}  // namespace

CommandStream::CommandStream(Context& context) : context_(context) {
  const VkCommandPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT | VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = context.queue_family};
  pool_ = pool_.create(context, context.vkCreateCommandPool, info, "create a command pool");
}

void CommandStream::begin_batch() {
  if (submitted_ - completed_ == max_batches) wait(completed_ + 1);
  Batch& open = batch(submitted_);
  if (!open.commands) {
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    open.fence = open.fence.create(context_, context_.vkCreateFence, fence, "create a fence");
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                           .commandBufferCount = 1};
    check(context_.vkAllocateCommandBuffers(context_.device, &info, &open.commands), "allocate commands");
  }
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(context_.vkBeginCommandBuffer(open.commands, &begin), "record commands");
}

void CommandStream::barrier(VkPipelineStageFlags from, VkAccessFlags writes, VkPipelineStageFlags to,
                            VkAccessFlags access) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = writes, .dstAccessMask = access};
  context_.vkCmdPipelineBarrier(current(), from, to, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

// For whatever the caller does next. A fence alone does not make the device's writes visible to the host.
void CommandStream::closing_barrier() {
  barrier(device_stages, device_writes, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT |
              VK_ACCESS_HOST_WRITE_BIT);
}

VkCommandBuffer CommandStream::next(bool waits) {
  if (!diverted_ && recorded_ == commands_per_batch) submit();
  if (!diverted_ && recorded_ == 0) begin_batch();
  // The first command may follow anything of the caller's. A barrier reaches back to earlier submissions, but
  // submitting alone orders nothing.
  if (recorded_++ == 0)
    barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT, device_stages,
            device_reads | device_writes);
  else if (waits)
    barrier(device_stages, device_writes, device_stages, device_reads | device_writes);
  return current();
}

void CommandStream::end_diversion() {
  if (recorded_ > 0) closing_barrier();
  recorded_ = 0;
  diverted_ = VK_NULL_HANDLE;
}

void CommandStream::copy(VkBuffer from, size_t from_offset, VkBuffer to, size_t to_offset, size_t size) {
  const VkBufferCopy region{from_offset, to_offset, size};
  if (size > 0) context_.vkCmdCopyBuffer(next(), from, to, 1, &region);
}

CommandStream::Ticket CommandStream::submit() {
  if (recorded_ == 0) return submitted_;
  const Batch& open = batch(submitted_);
  VkFence fence = open.fence;
  closing_barrier();
  check(context_.vkEndCommandBuffer(open.commands), "record commands");
  check(context_.vkResetFences(context_.device, 1, &fence), "reset a fence");
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &open.commands};
  check(context_.submit(info, fence), "submit commands");
  recorded_ = 0;
  return ++submitted_;
}

bool CommandStream::reached(Ticket ticket) {
  for (; completed_ < ticket; ++completed_) {
    const VkResult result = context_.vkGetFenceStatus(context_.device, batch(completed_).fence);
    check(result, "poll the device");
    if (result == VK_NOT_READY) return false;
  }
  return true;
}

VkResult CommandStream::wait_for_batch(Ticket index) {
  VkFence fence = batch(index).fence;
  VkResult result = VK_TIMEOUT;
  while (result == VK_TIMEOUT)
    result = context_.vkWaitForFences(context_.device, 1, &fence, VK_TRUE, UINT64_MAX);
  return result;
}

void CommandStream::wait(Ticket ticket) {
  for (; completed_ < ticket; ++completed_) check(wait_for_batch(completed_), "wait for the device");
}

void CommandStream::abandon() noexcept {
  if (recorded_ > 0 && !diverted_) context_.vkResetCommandBuffer(batch(submitted_).commands, 0);
  recorded_ = 0;
  // Even on a lost device, a batch is in use until a wait for it has returned. `completed_` stays behind,
  // so that the next wait reports any failure.
  for (Ticket index = completed_; index < submitted_; ++index) wait_for_batch(index);
}

}  // namespace tic::rt::vulkan
