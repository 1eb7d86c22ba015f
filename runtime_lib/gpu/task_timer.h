// Times an instance's dispatches for its profile: by the device's clock, or without one between two waits.
// For use inside Backend::enter.
#pragma once

#include "gpu/encoder.h"

namespace tic::rt::gpu {

class TaskTimer {
 public:
  explicit TaskTimer(Encoder& encoder);

  // Drops what a failed launch has left.
  void begin_launch() { runs_.clear(); }
  // The dispatch overlaps no other.
  void dispatch(const DispatchCommand& command, Timing& timing);
  // Waits for the dispatches so far, and adds each to its Timing.
  void collect();

 private:
  Encoder& encoder_;
  std::unique_ptr<Timestamps> stamps_;  // two for each run
  std::vector<Timing*> runs_;
  Timing::Clock::time_point began_;  // before the first of them
};

}  // namespace tic::rt::gpu
