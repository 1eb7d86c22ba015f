#include "gpu/pending_recordings.h"

namespace tic::rt::gpu {

void PendingRecordings::add(PendingRecording& recording) {
  const std::lock_guard lock(mutex_);
  recordings_.push_back(&recording);
}

void PendingRecordings::add_use(PendingRecording& recording, const Use& use) {
  const std::lock_guard lock(mutex_);
  recording.uses.push_back(use);
}

void PendingRecordings::remove(PendingRecording& recording) {
  const std::lock_guard lock(mutex_);
  std::erase(recordings_, &recording);
  recording.uses.clear();
}

std::optional<uint64_t> PendingRecordings::frame_before(const Use& use) {
  const std::lock_guard lock(mutex_);
  for (const PendingRecording* recording : recordings_) {
    if (recording->has_run()) continue;
    for (const Use& recorded : recording->uses) {
      if (use.conflicts_with(recorded)) return recording->frame;
    }
  }
  return std::nullopt;
}

void PendingRecordings::keep(std::unique_ptr<Executor> executor, std::shared_ptr<const Bundle> bundle) {
  // Before the lock, which its destructor needs if there is no room for it.
  Kept kept{std::move(bundle), std::move(executor)};
  const std::lock_guard lock(mutex_);
  kept_.push_back(std::move(kept));
}

}  // namespace tic::rt::gpu
