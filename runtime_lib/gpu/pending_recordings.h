// The recordings of a device's instances that have not been retired, and the memory that each uses. The
// caller submits them when it likes, so whatever tic submits itself could overtake them. Safe to share
// between threads.
#pragma once

#include <optional>

#include "gpu/hazards.h"

namespace tic::rt::gpu {

struct PendingRecording {
  bool has_run() const { return *ending != 0; }

  uint64_t frame = 0;
  const volatile uint32_t* ending = nullptr;  // mapped; the recording's last command sets it
  std::vector<Use> uses;
};

class PendingRecordings {
 public:
  void add(PendingRecording& recording);
  void add_use(PendingRecording& recording, const Use& use);
  void remove(PendingRecording& recording);
  // The frame of a recording that has not run and that this use must come after.
  std::optional<uint64_t> frame_before(const Use& use);

  // Until the device is destroyed.
  void keep(std::unique_ptr<Executor> executor, std::shared_ptr<const Bundle> bundle);

 private:
  struct Kept {
    std::shared_ptr<const Bundle> bundle;
    std::unique_ptr<Executor> executor;
  };

  std::mutex mutex_;
  std::vector<PendingRecording*> recordings_;
  std::vector<Kept> kept_;  // last, since their destructors use the rest
};

}  // namespace tic::rt::gpu
