// Tells which commands of a stream must wait for those before them.
//
// Two tasks are compared by the resources that the manifest gives them, so fields that share a buffer do not
// conflict. All else is compared by its bytes, whatever it was wrapped as: arrays, transfers, indirect
// counts.
#pragma once

#include "devices/device.h"

namespace tic::rt::gpu {

struct Use {
  bool conflicts_with(const Use& other) const {
    return (writes || other.writes) && !(is_itemised && other.is_itemised) && extent.overlaps(other.extent);
  }

  Extent extent;
  bool writes = false;
  bool is_itemised = false;  // a task's resources say which of these bytes it touches
};

class Hazards {
 public:
  explicit Hazards(size_t resource_count) : resources_(resource_count) { uses_.reserve(2 * max_uses); }

  // Commands that this has not seen may have come since the last barrier.
  void assume_the_worst() { is_blind_ = true; }
  // Takes note of a command. If this gives true, the caller must put a barrier before it.
  bool needs_barrier(std::span<const Use> uses, const Task* task = nullptr);

 private:
  // A barrier costs less than comparing with more.
  static constexpr size_t max_uses = 64;

  // The stretches between barriers in which it was last read and written.
  struct Resource {
    uint64_t read = 0, written = 0;
  };

  bool conflicts(std::span<const Use> uses, const Task* task) const;
  void add(const Use& use);

  bool is_blind_ = true;
  uint64_t stretch_ = 1;
  std::vector<Resource> resources_;
  std::vector<Use> uses_;  // in this stretch
};

}  // namespace tic::rt::gpu
