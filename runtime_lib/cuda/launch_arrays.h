// One launch's arrays on the device. A buffer is used in place; a host array goes through page-locked memory.
#pragma once

#include <memory>
#include <vector>

#include "cuda/memory.h"
#include "launch_queue.h"

namespace tic::rt::cuda {

class LaunchArrays final : public LaunchState {
 public:
  explicit LaunchArrays(const Context& context) : context_(context), end_(context) {}

  void copy_in(std::span<const ArrayView> views);
  Address address(size_t slot) const { return slots_[slot].address; }
  void copy_out(std::span<const ArrayView> views);
  void mark_end() { end_.place(); }

  bool ended() override { return end_.reached(); }
  void wait() override { end_.wait(); }
  void copy_to_host(size_t slot, std::byte* host, size_t size) override;
  size_t allocated_size() const override;

 private:
  struct Slot {
    Address address = 0;
    std::unique_ptr<Allocation> copy;
    std::unique_ptr<PinnedMemory> staging;
  };

  const Context& context_;
  Marker end_;
  std::vector<Slot> slots_;
};

}  // namespace tic::rt::cuda
