// The members of Instance that deliver printed lines and failures, in a recording, after a wait and at the
// end.
#include <algorithm>
#include <cstdio>

#include "instance/instance.h"
#include "instance/messages.h"
#include "log.h"

namespace tic::rt {

Recording& Instance::recording() {
  if (!recording_) {
    if (!executor_->recorder())
      fail(TIC_INVALID_ARGUMENT, "the instance is not on an adopted Vulkan or Direct3D 12 device");
    recording_ = std::make_unique<Recording>(*executor_->recorder(), *bundle_, target_, desc_);
  }
  try {
    if (in_flight_) wait();
  } catch (Error& error) {
    // If this kept a recording from beginning, the frame's launches would go straight to the queue.
    if (error.status != TIC_CHECK_FAILED) throw;
    recording_->report_with_next_frame(std::move(error.message));
  }
  return *recording_;
}

void Instance::finish() {
  if (host_writes_ && host_writes_->has_reported_loss()) return;
  std::optional<Error> failure;
  auto attempt = [&](Job step) {
    try {
      step();
    } catch (Error& error) {
      if (!failure) failure = std::move(error);
    }
  };
  if (!is_recording()) attempt([&] { wait(); });
  attempt([&] {
    if (!recording_ || recording_->retire_all()) return;
    Recorder& recorder = *executor_->recorder();
    recorder.outlive_instance(std::move(executor_), bundle_);
    fail(TIC_INVALID_ARGUMENT, "frame ", recording_->latest_frame(),
         " or an earlier one has not run, so its output is lost and the device keeps its memory; retire it "
         "first");
  });
  if (failure)
    fail(failure->status, "when an instance of '", bundle_->name, "' was destroyed: ", failure->message);
}

void Instance::report_fault() {
  const std::string message = describe_fault(*bundle_, control_.fault);
  clear_control_word(control_.fault, target_.control.fault);
  fail(TIC_CHECK_FAILED, message);
}

void Instance::print_log() {
  const size_t claimed = load<uint32_t>(control_.log_count);
  std::vector<uint32_t> log(std::min(claimed, target_.control.log_words));
  const Address at = target_.control.log;
  executor_->buffer(at.buffer).read(at.offset + word_size, log.data(), log.size() * word_size);
  clear_control_word(control_.log_count, target_.control.log);
  deliver_log(*bundle_, log, claimed > log.size(), desc_.print, desc_.print_user);
  // So that the lines come before an error that the caller then writes to stderr.
  if (desc_.print == print_to_log) std::fflush(stdout);
}

void Instance::clear_control_word(std::byte* view, Address at) {
  const uint32_t zero = 0;
  executor_->buffer(at.buffer).write(at.offset, &zero, sizeof zero);
  store(view, zero);
}

}  // namespace tic::rt
