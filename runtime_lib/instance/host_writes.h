// The host arrays that a GPU instance has yet to copy back. The process keeps one list of them, so that any
// other use of such memory can first have it delivered, and so sees what it would on the CPU.
#pragma once

#include <atomic>

#include "devices/device.h"
#include "job.h"

namespace tic::rt {

class HostWrites {
 public:
  HostWrites(const Device& device, Executor& executor);
  HostWrites(const HostWrites&) = delete;
  ~HostWrites();

  // Waits for the instances that have yet to write any of these bytes, apart from `except`. Their printed
  // lines and failed checks stay with them.
  static void settle(const void* data, size_t size, const HostWrites* except = nullptr) {
    if (are_any_pending_.load(std::memory_order_acquire)) deliver(Extent::at(data, size), except);
  }

  // The instance drives its executor only through these, because another thread may be in settle().
  void launch(const Launch& launch, Job start);
  bool finished();
  void wait();
  void exclusively(Job job);

  // Whether one of those has failed with TIC_DEVICE_LOST.
  bool has_reported_loss() const { return has_reported_loss_; }

  struct Writer;

 private:
  static void deliver(const Extent& extent, const HostWrites* except);
  static void forget(const Writer& writer, uint64_t before_launch = UINT64_MAX);

  static inline std::atomic<bool> are_any_pending_{false};
  std::shared_ptr<Writer> writer_;
  uint64_t launches_ = 0;
  bool has_reported_loss_ = false;
};

}  // namespace tic::rt
