// An endless, ordered stream of commands for the device's queue, used by one thread at a time.
//
// Every command sees the writes of all commands submitted before it, by any stream, and the host sees them
// after a wait. Commands go out in batches through a fixed ring of command buffers, so a plan of any length
// takes bounded memory and the device starts on it early.
#pragma once

#include <array>

#include "vulkan/context.h"

namespace tic::rt::vulkan {

class CommandStream {
 public:
  // Stands for everything submitted up to some point: a count of batches.
  using Ticket = uint64_t;

  explicit CommandStream(Context& context);
  ~CommandStream() { abandon(); }

  // Where to record one dispatch or transfer. Bound state does not last from one call to the next.
  // Unless it `waits`, the command may overlap those since the last that did.
  VkCommandBuffer next(bool waits = true);
  void copy(VkBuffer from, size_t from_offset, VkBuffer to, size_t to_offset, size_t size);

  // Between these two, commands go into the caller's command buffer, and nothing may be submitted.
  void divert(VkCommandBuffer commands) { diverted_ = commands; }
  void end_diversion();

  Ticket submit();
  void submit_unless_diverted() {
    if (!diverted_) submit();
  }
  bool reached(Ticket ticket);
  void wait(Ticket ticket);
  void finish() { wait(submit()); }
  // After a failure: drops what has not been submitted, and waits for the rest as far as it can.
  void abandon() noexcept;

  static constexpr size_t max_batches = 32;

 private:
  struct Batch {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Owned<VkFence, &Functions::vkDestroyFence> fence;
  };

  Batch& batch(Ticket index) { return batches_[index % max_batches]; }
  void begin_batch();
  VkCommandBuffer current() { return diverted_ ? diverted_ : batch(submitted_).commands; }
  void barrier(VkPipelineStageFlags from, VkAccessFlags writes, VkPipelineStageFlags to,
               VkAccessFlags access);
  void closing_barrier();
  VkResult wait_for_batch(Ticket index);

  Context& context_;
  Owned<VkCommandPool, &Functions::vkDestroyCommandPool> pool_;
  std::array<Batch, max_batches> batches_;
  Ticket submitted_ = 0, completed_ = 0;
  size_t recorded_ = 0;  // commands in the open batch or the diversion
  VkCommandBuffer diverted_ = VK_NULL_HANDLE;
};

}  // namespace tic::rt::vulkan
