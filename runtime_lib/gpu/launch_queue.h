// An executor's launches in flight. For use inside Backend::enter.
#pragma once

#include "gpu/launch_arrays.h"

namespace tic::rt::gpu {

// The device must have finished before this is destroyed.
class LaunchQueue {
 public:
  // It is used again for a later launch.
  struct Entry {
    explicit Entry(Encoder& encoder) : arrays(encoder), end(encoder.stream().make_fence()) {}

    LaunchArrays arrays;
    std::unique_ptr<Fence> end;
  };

  explicit LaunchQueue(Encoder& encoder) : encoder_(encoder) {
    in_flight_.reserve(max_launches_in_flight);
    spare_.reserve(max_launches_in_flight);
  }

  // First waits for earlier launches if they write one of this one's host arrays, are too many, or hold too
  // much memory.
  Entry& begin(std::span<const ArrayView> arrays);
  // Forgets the launch just begun, which has failed. The device must have finished with it.
  void cancel() { in_flight_.pop_back(); }

  bool is_empty() const { return in_flight_.empty(); }
  // As Fence::wait, for all of them.
  bool wait(bool blocks) { return in_flight_.empty() || in_flight_.back()->end->wait(blocks); }
  // Waits for every launch and copies host arrays back.
  void finish();

 private:
  bool must_wait(std::span<const ArrayView> arrays) const;
  void retire_oldest();

  Encoder& encoder_;
  std::vector<std::unique_ptr<Entry>> in_flight_, spare_;  // oldest first
};

}  // namespace tic::rt::gpu
