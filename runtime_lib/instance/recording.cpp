#include "instance/recording.h"

#include <algorithm>
#include <utility>

#include "error.h"
#include "instance/messages.h"

namespace tic::rt {

void require_deferrable(const Launch& launch, const char* verb) {
  auto refuse = [&](TicStatus status, const auto&... reason) {
    fail(status, "kernel '", launch.kernel.name, "' cannot be ", verb, ": ", reason...);
  };
  if (launch.code.reads_back)
    refuse(TIC_UNSUPPORTED, "it waits for the device; build with --no-readback to see where");
  for (size_t slot = 0; slot < launch.arrays.size(); ++slot) {
    if (launch.arrays[slot].host && launch.arrays[slot].size > 0)
      refuse(TIC_INVALID_ARGUMENT, "array '", launch.kernel.arrays[slot]->name,
             "' is on the host; pass a buffer");
  }
}

void fail_replaced_result(const TicKernel& kernel) {
  fail(TIC_INVALID_ARGUMENT, "a later launch has replaced this result of '", kernel.name,
       "'; read it sooner");
}

void Recording::begin(void* commands, uint64_t frame) {
  if (is_open_) fail(TIC_INVALID_ARGUMENT, "the instance is already recording; call tic_vulkan_end first");
  if (frame < frame_) {
    fail(TIC_INVALID_ARGUMENT, "frame ", frame, " cannot follow frame ", frame_,
         "; count frames, rather than give their place in a ring");
  }
  recorder_.begin(commands, frame);
  frame_ = frame;
  is_open_ = true;
}

void Recording::record(const Launch& launch, uint64_t ticket) {
  require_deferrable(launch, "recorded");
  recorder_.record(launch, ticket);
  if (!launch.kernel.result) return;
  results_[launch.kernel.index].recorded = ticket;
  first_open_ticket_ = std::min(first_open_ticket_, ticket);
}

void Recording::end() {
  if (!std::exchange(is_open_, false)) fail(TIC_INVALID_ARGUMENT, "the instance is not recording");
  first_open_ticket_ = UINT64_MAX;
  recorder_.end();
}

void Recording::retire(uint64_t frame) {
  if (frame > INT64_MAX)
    fail(TIC_INVALID_ARGUMENT, "frame ", frame, " has wrapped below zero; retire only frames that have run");
  if (is_open_ && frame >= frame_) fail(TIC_INVALID_ARGUMENT, "frame ", frame_, " is still being recorded");
  recorder_.retire(frame, *this);
  if (const auto fault = std::exchange(fault_, {})) fail(TIC_CHECK_FAILED, *fault);
}

void Recording::require_all_retired() const {
  if (recorder_.has_unretired_frames())
    fail(TIC_INVALID_ARGUMENT, "the device may still be using the instance; wait for frame ", frame_,
         " and retire it");
}

bool Recording::retire_all() {
  if (!recorder_.catch_up()) return false;
  recorder_.retire(frame_, *this);
  if (fault_) fail(TIC_CHECK_FAILED, *fault_);
  return true;
}

void Recording::read_result(const Kernel& kernel, uint64_t ticket, void* data) const {
  const Result& result = results_[kernel.index];
  auto refuse = [&](const char* reason) {
    fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "' ", reason);
  };
  // A caller who has just recorded the kernel means that launch.
  if (ticket == 0 && result.recorded >= first_open_ticket_) ticket = result.recorded;
  if (ticket == 0 && result.retired <= result.launched)
    refuse("is not the latest kernel launched that has a result, nor is it in a frame that has been retired");
  if (result.retired < ticket && ticket <= result.recorded)
    refuse("was recorded, so it has no result until its frame has been submitted and retired");
  if (ticket != 0 && ticket != result.retired) fail_replaced_result(kernel);
  if (result.bytes.empty()) refuse("has no result, because its frame was retired without having run");
  std::memcpy(data, result.bytes.data(), result.bytes.size());
}

void Recording::take_result(const Kernel& kernel, uint64_t ticket, const std::byte* result) {
  Result& kept = results_[kernel.index];
  kept.bytes.assign(result, result ? result + kernel.result->size : nullptr);
  kept.retired = ticket;
}

void Recording::take_log(const std::byte* log) {
  const size_t claimed = load<uint32_t>(log), kept = std::min(claimed, target_.control.log_words);
  deliver_log(bundle_, {reinterpret_cast<const uint32_t*>(log) + 1, kept}, claimed > kept, desc_.print,
              desc_.print_user);
}

void Recording::take_fault(const std::byte* fault) {
  if (!fault_ && load<uint32_t>(fault) != 0) fault_ = describe_fault(bundle_, fault);
}

}  // namespace tic::rt
