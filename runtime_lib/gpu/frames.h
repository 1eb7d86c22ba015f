// What an instance's recordings hold until their frames are retired. It is all used again, so that once the
// first frames have passed, recording allocates nothing.
#pragma once

#include "gpu/host_arena.h"
#include "gpu/launch_arrays.h"
#include "gpu/recorded_results.h"
#include "gpu/storage.h"
#include "gpu/timed_runs.h"

namespace tic::rt::gpu {

class Frames {
 public:
  Frames(Transfers& transfers, Encoder& encoder, const Bundle& bundle, const Control& control);
  Frames(const Frames&) = delete;
  ~Frames() { withdraw(); }

  void begin(uint64_t frame, const Storage& storage);
  // These serve the open recording. The first is for its next launch.
  LaunchArrays& arrays_for(std::span<const ArrayView> arrays);
  HostArena& arena() { return open().arena; }
  // Fails if the device has no clock.
  TimedRuns& timed_runs();
  void write(const TicBuffer& buffer, size_t offset, const void* data, size_t size);
  // These two record copies of the control words, for the host to read later.
  void save_result(const Kernel& kernel, uint64_t ticket, const Storage& storage);
  void end(const Storage& storage);

  void retire(uint64_t frame, OutputReader& reader);
  RecordedResults& results() { return results_; }
  bool has_unretired() const { return unretired_ > 0; }
  // Waits for the queue if need be, and gives whether the unretired frames up to `frame` have all run.
  bool catch_up(uint64_t frame);
  // The unretired frames stop holding other calls up.
  void withdraw();

 private:
  struct SavedResult {
    const Kernel* kernel;
    uint64_t ticket;
    const std::byte* bytes;
  };
  struct Held {
    std::unique_ptr<PendingRecording> pending = std::make_unique<PendingRecording>();
    std::vector<std::unique_ptr<LaunchArrays>> arrays;
    size_t arrays_used = 0;
    std::unique_ptr<Buffer> output;  // the ending, the fault record, the log
    HostArena arena;                 // results on their way out, and writes on their way in
    std::vector<SavedResult> results;
    std::vector<std::shared_ptr<Memory>> written;
    std::unique_ptr<TimedRuns> runs;
  };

  Held& open() { return held_[unretired_ - 1]; }
  void deliver(Held& held, OutputReader& reader);

  Transfers& transfers_;
  Encoder& encoder_;
  const Control& control_;
  size_t fault_size_, log_size_;  // 0 if the bundle has no such message
  RecordedResults results_;
  std::vector<Held> held_;  // the unretired ones first, oldest first
  size_t unretired_ = 0;
};

}  // namespace tic::rt::gpu
