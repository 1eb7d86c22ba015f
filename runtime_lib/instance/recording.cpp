#include "instance/recording.h"

#include <algorithm>
#include <utility>

#include "error.h"
#include "instance/messages.h"

namespace tic::rt {

void require_deferrable(const Launch& launch, Deferral way) {
  const bool is_recorded = way == Deferral::recorded;
  auto refuse = [&](TicStatus status, const auto&... reason) {
    fail(status, "kernel '", launch.kernel.name, "' cannot be ",
         is_recorded ? "recorded: " : "captured: ", reason...);
  };
  if (launch.code.reads_back)
    refuse(TIC_UNSUPPORTED, "it waits for the device; build with --no-readback to see where");
  for (size_t slot = 0; slot < launch.arrays.size(); ++slot) {
    const ArrayView& view = launch.arrays[slot];
    // A frame holds a copy of what it reads until it is retired, but nothing tells when a graph has ended.
    if (!view.host || view.size == 0 || (is_recorded && !view.writable)) continue;
    refuse(TIC_INVALID_ARGUMENT, "array '", launch.kernel.arrays[slot]->name, "' is on the host",
           is_recorded ? ", and the kernel may write it" : "", "; pass a buffer");
  }
}

void fail_replaced_result(const TicKernel& kernel) {
  fail(TIC_INVALID_ARGUMENT, "a later launch has replaced this result of '", kernel.name,
       "'; read it sooner");
}

void Recording::begin(void* commands, uint64_t frame) {
  if (is_open_)
    fail(TIC_INVALID_ARGUMENT,
         "the instance is already recording; call tic_vulkan_end or tic_d3d12_end first");
  if (frame < frame_) {
    fail(TIC_INVALID_ARGUMENT, "frame ", frame, " cannot follow frame ", frame_,
         "; count frames, rather than give their place in a ring");
  }
  recorder_.begin(commands, frame);
  frame_ = frame;
  is_open_ = true;
}

void Recording::write(const TicBuffer& buffer, size_t offset, const void* data, size_t size) {
  if (!is_open_)
    fail(TIC_INVALID_ARGUMENT,
         "the instance is not recording; call tic_vulkan_begin or tic_d3d12_begin first");
  recorder_.write(buffer, offset, data, size);
}

void Recording::end() {
  if (!std::exchange(is_open_, false)) fail(TIC_INVALID_ARGUMENT, "the instance is not recording");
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

void Recording::take_log(const std::byte* log) {
  const size_t claimed = load<uint32_t>(log), kept = std::min(claimed, target_.control.log_words);
  deliver_log(bundle_, {reinterpret_cast<const uint32_t*>(log) + 1, kept}, claimed > kept, desc_.print,
              desc_.print_user);
}

void Recording::take_fault(const std::byte* fault) {
  if (!fault_ && load<uint32_t>(fault) != 0) fault_ = describe_fault(bundle_, fault);
}

}  // namespace tic::rt
