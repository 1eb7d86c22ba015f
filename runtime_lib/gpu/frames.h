// What an instance's recordings hold until their frames are retired. It is all used again, so that once the
// first frames have passed, recording allocates nothing.
#pragma once

#include "gpu/launch_arrays.h"
#include "gpu/storage.h"

namespace tic::rt::gpu {

class Frames {
 public:
  Frames(Transfers& transfers, Encoder& encoder, const Bundle& bundle, const Control& control);
  Frames(const Frames&) = delete;
  ~Frames() { withdraw(); }

  void begin(uint64_t frame, const Storage& storage);
  // For the next launch of the open recording.
  LaunchArrays& arrays_for(const Launch& launch);
  // These two record copies of the control words, for the host to read later.
  void save_result(const Kernel& kernel, uint64_t ticket, const Storage& storage);
  void end(const Storage& storage);

  void retire(uint64_t frame, OutputReader& reader);
  bool has_unretired() const { return unretired_ > 0; }
  // Waits for the queue if need be, and gives whether the unretired frames up to `frame` have all run.
  bool catch_up(uint64_t frame);
  // The unretired frames stop holding other calls up.
  void withdraw();

 private:
  struct Held {
    std::unique_ptr<PendingRecording> pending = std::make_unique<PendingRecording>();
    std::vector<std::unique_ptr<LaunchArrays>> arrays;
    size_t arrays_used = 0;
    std::unique_ptr<Buffer> output;  // the ending, the fault record, the log, each kernel's result
    std::vector<std::pair<const Kernel*, uint64_t>> results;  // with the ticket of its last launch
  };

  Held& open() { return held_[unretired_ - 1]; }

  Transfers& transfers_;
  Encoder& encoder_;
  const Control& control_;
  size_t fault_size_, log_size_;        // 0 if the bundle has no such message
  std::vector<size_t> result_offsets_;  // by kernel, then the size of the whole output
  std::vector<Held> held_;              // the unretired ones first, oldest first
  size_t unretired_ = 0;
};

}  // namespace tic::rt::gpu
