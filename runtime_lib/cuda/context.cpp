#include "cuda/context.h"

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

void Context::require_not_capturing() const {
  if (is_capturing())
    fail(TIC_INVALID_ARGUMENT,
         "this call waits for the device, so it cannot come while the stream is being captured");
}

bool Context::drain_quietly() const {
  bool answer = false;
  if (ask_if_capturing(answer) != Result::success || answer) return false;
  call_quietly(cuStreamSynchronize, stream_);
  return true;
}

void Context::copy_to_device(Address to, const void* from, size_t size) const {
  if (size > 0) check(cuMemcpyHtoDAsync_v2(to, from, size, stream_), "copy to the device");
}

void Context::copy_to_host(void* to, Address from, size_t size) const {
  if (size > 0) check(cuMemcpyDtoHAsync_v2(to, from, size, stream_), "copy from the device");
}

void Context::fill_words(Address to, unsigned word, size_t count) const {
  check(cuMemsetD32Async(to, word, count, stream_), "fill memory");
}

void Context::drain() const { check(cuStreamSynchronize(stream_), "finish its work"); }

bool Context::has_reached(Result answer) const {
  if (answer == Result::not_ready) return false;
  check(answer, "finish a launch");
  return true;
}

Marker::Marker(const Context& context) : context_(context) {
  context.check(context.cuEventCreate(&event_, event_disable_timing), "make an event");
}

void Marker::place() { context_.check(context_.cuEventRecord(event_, context_.stream()), "record an event"); }

bool Marker::reached() const { return context_.has_reached(context_.cuEventQuery(event_)); }

void Marker::wait() const { context_.check(context_.cuEventSynchronize(event_), "finish a launch"); }

}  // namespace tic::rt::cuda
