#include "devices/cuda/context.h"

#include <utility>

#include "error.h"

namespace tic::rt::cuda {

Context::Scope::Scope(const Context& context) : context_(context) {
  context.check(context.enter(callers_mode_), "enter its context");
}

Context::Context(Driver driver, int device) : Driver(std::move(driver)), device_(device) {
  check(cuDevicePrimaryCtxRetain(&handle_, device), "open the device");
  try {
    const Scope scope(*this);
    // Non-blocking, so that it neither waits for the program's own default stream nor holds it up.
    check(cuStreamCreate(&stream_, stream_non_blocking), "make a stream");
  } catch (...) {
    cuDevicePrimaryCtxRelease_v2(device);
    throw;
  }
}

Context::Context(Driver driver, CUstream_st* callers)
    : Driver(std::move(driver)), is_adopted_(true), stream_(callers) {
  const Result found = cuStreamGetCtx(callers, &handle_);
  if (found != Result::success)
    fail(TIC_INVALID_ARGUMENT,
         "that is not a stream, or it is null and no context is current: ", describe(found));
  const Scope scope(*this);
  check(cuCtxGetDevice(&device_), "find a stream's device");
}

Context::~Context() {
  if (is_adopted_) return;
  call_quietly(cuStreamDestroy_v2, stream_);
  cuDevicePrimaryCtxRelease_v2(device_);
}

Result Context::enter(CaptureMode& callers_mode) const {
  const Result result = cuCtxPushCurrent_v2(handle_);
  callers_mode = CaptureMode::relaxed;
  if (result == Result::success) cuThreadExchangeStreamCaptureMode(&callers_mode);
  return result;
}

void Context::leave(CaptureMode callers_mode) const {
  cuThreadExchangeStreamCaptureMode(&callers_mode);
  CUctx_st* left = nullptr;
  cuCtxPopCurrent_v2(&left);
}

Result Context::ask_if_capturing(bool& is_capturing) const {
  is_capturing = false;
  if (!is_adopted_) return Result::success;
  CaptureMode callers_mode{};
  if (const Result entered = enter(callers_mode); entered != Result::success) return entered;
  CaptureStatus status = CaptureStatus::none;
  const Result result = cuStreamIsCapturing(stream_, &status);
  leave(callers_mode);
  is_capturing = status != CaptureStatus::none;
  return result;
}

bool Context::is_capturing() const {
  bool answer = false;
  check(ask_if_capturing(answer), "use the stream");
  return answer;
}

bool Context::drain_quietly() const {
  bool answer = false;
  if (ask_if_capturing(answer) != Result::success || answer) return false;
  call_quietly(cuStreamSynchronize, stream_);
  return true;
}

void Context::drain() const { check(cuStreamSynchronize(stream_), "finish its work"); }

bool Context::has_reached(Result answer) const {
  if (answer == Result::not_ready) return false;
  check(answer, "finish a launch");
  return true;
}

}  // namespace tic::rt::cuda
