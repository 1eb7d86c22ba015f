// Tells which dispatches of one launch must wait for those before them.
//
// It goes by whole buffers and arrays, as validation layers and debuggers do, although fields that share a
// buffer never overlap.
#pragma once

#include "bundle/bundle.h"

namespace tic::rt {

class Hazards {
 public:
  // After any other command, and at the start of a launch.
  void assume_the_worst() { written_ = ~uint64_t{0}; }

  // The caller must then issue the barrier.
  bool needs_barrier(const Task& task) {
    uint64_t used = 0, written = 0;
    for (const Binding& binding : task.bindings) {
      // Two that share a bit only cost a barrier.
      const uint64_t bit = uint64_t{1} << (2 * binding.index + binding.is_array) % 64;
      used |= bit;
      if (binding.writable) written |= bit;
    }
    const bool conflicts = (used & written_) != 0 || (written & used_) != 0;
    used_ = conflicts ? used : used_ | used;
    written_ = conflicts ? written : written_ | written;
    return conflicts;
  }

 private:
  uint64_t used_ = 0, written_ = 0;  // since the last barrier
};

}  // namespace tic::rt
