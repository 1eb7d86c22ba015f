// One GPU's context, and the stream that everything is queued on. A single stream puts buffer reads
// and writes after every launch, and nothing outside this class knows who made it.
#pragma once

#include "devices/cuda/driver.h"

namespace tic::rt::cuda {

class Context : public Driver {
 public:
  // Makes the context current on this thread, and then gives the caller's own back. Meanwhile the thread's
  // capture mode is relaxed, without which a wait or an allocation would spoil a capture of any other stream.
  // Backend::enter makes one, and the rest of this folder assumes it.
  class Scope {
   public:
    explicit Scope(const Context& context);
    Scope(const Scope&) = delete;
    ~Scope() { context_.leave(callers_mode_); }

   private:
    const Context& context_;
    CaptureMode callers_mode_;
  };

  Context(Driver driver, int device);
  // Uses the caller's stream, and its context.
  Context(Driver driver, CUstream_st* callers);
  Context(const Context&) = delete;
  ~Context();

  bool is_adopted() const { return is_adopted_; }
  int device() const { return device_; }
  CUctx_st* handle() const { return handle_; }
  CUstream_st* stream() const { return stream_; }
  // Whether the caller is capturing the stream. It needs no scope.
  bool is_capturing() const;

  // For destructors. It ignores failure, as after a lost device or once the driver has shut down at exit.
  template <class Handle>
  void call_quietly(Result (*function)(Handle), Handle handle) const {
    CaptureMode callers_mode{};
    if (enter(callers_mode) != Result::success) return;
    function(handle);
    leave(callers_mode);
  }
  // Gives false, and does nothing, while the stream is being captured.
  bool drain_quietly() const;

  void drain() const;
  // Takes the answer to a query about the stream or an event.
  bool has_reached(Result answer) const;

 private:
  Result enter(CaptureMode& callers_mode) const;
  void leave(CaptureMode callers_mode) const;
  Result ask_if_capturing(bool& is_capturing) const;

  bool is_adopted_ = false;
  int device_ = 0;
  CUctx_st* handle_ = nullptr;
  CUstream_st* stream_ = nullptr;
};

}  // namespace tic::rt::cuda
