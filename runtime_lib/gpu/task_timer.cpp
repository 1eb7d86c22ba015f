#include "gpu/task_timer.h"

#include <algorithm>

namespace tic::rt::gpu {
namespace {

constexpr size_t runs_per_wait = 128;

}  // namespace

TaskTimer::TaskTimer(Encoder& encoder)
    : encoder_(encoder), stamps_(encoder.stream().make_timestamps(2 * runs_per_wait)) {}

void TaskTimer::dispatch(const DispatchCommand& command, Timing& timing) {
  if (!stamps_) {
    encoder_.finish();
    const auto start = Timing::Clock::now();
    encoder_.dispatch(command);
    encoder_.finish();
    return timing.add_since(start);
  }
  if (runs_.size() == runs_per_wait) collect();
  if (runs_.empty()) began_ = Timing::Clock::now();
  stamps_->write(2 * runs_.size());
  encoder_.wait_for_all();
  encoder_.dispatch(command);
  stamps_->write(2 * runs_.size() + 1);
  runs_.push_back(&timing);
}

void TaskTimer::collect() {
  if (runs_.empty()) return;
  encoder_.finish();
  // The two clocks have no common start, so the last run is taken to have ended just now.
  const auto now = Timing::Clock::now();
  const size_t last = 2 * runs_.size() - 1;
  for (size_t run = 0; run < runs_.size(); ++run) {
    const std::chrono::duration<double> ago(stamps_->seconds_between(2 * run, last));
    runs_[run]->add(std::max(began_, now - std::chrono::duration_cast<Timing::Clock::duration>(ago)),
                    stamps_->seconds_between(2 * run, 2 * run + 1));
  }
  runs_.clear();
}

}  // namespace tic::rt::gpu
