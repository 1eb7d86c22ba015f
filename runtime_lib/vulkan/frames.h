// What an instance's recordings hold until their frames are retired. It is all used again, so that once the
// first frames have passed, recording allocates nothing.
#pragma once

#include "vulkan/device_memory.h"
#include "vulkan/launch_arrays.h"

namespace tic::rt::vulkan {

class Frames {
 public:
  Frames(Transfers& transfers, CommandStream& stream, const Bundle& bundle, const Control& control);
  Frames(const Frames&) = delete;
  ~Frames() { withdraw(); }

  // `buffers` are the instance's own.
  void begin(uint64_t frame, std::span<const std::unique_ptr<DeviceMemory>> buffers);
  // For the next launch of the open recording.
  LaunchArrays& arrays_for(const Launch& launch);
  // These two record copies of the control words in `control_buffer`, for the host to read later.
  void save_result(const Kernel& kernel, uint64_t ticket, VkBuffer control_buffer);
  void end(VkBuffer control_buffer);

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
    std::vector<std::shared_ptr<Memory>> buffers;  // the caller may destroy its own before the frame ends
    std::unique_ptr<Allocation> output;  // the ending, the fault record, the log, each kernel's result
    std::vector<std::pair<const Kernel*, uint64_t>> results;  // with the ticket of its last launch
  };

  Held& open() { return held_[unretired_ - 1]; }

  Transfers& transfers_;
  Context& context_;
  CommandStream& stream_;
  const Control& control_;
  size_t fault_size_, log_size_;        // 0 if the bundle has no such message
  std::vector<size_t> result_offsets_;  // by kernel, then the size of the whole output
  std::vector<Held> held_;              // the unretired ones first, oldest first
  size_t unretired_ = 0;
};

}  // namespace tic::rt::vulkan
