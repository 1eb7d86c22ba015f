// Points in the stream. Waiting for one leaves out what other threads have queued since.
#pragma once

#include "devices/cuda/context.h"
#include "gpu/backend.h"

namespace tic::rt::cuda {

class Marker final : public gpu::Fence {
 public:
  Marker(const Context& context, unsigned flags);
  Marker(const Marker&) = delete;
  ~Marker() override { context_.call_quietly(context_.cuEventDestroy_v2, event_); }

  // Moves it to the end of the stream.
  void place();
  bool wait(bool blocks) override;
  double seconds_since(const Marker& earlier) const;

 private:
  const Context& context_;
  CUevent_st* event_ = nullptr;
  bool is_reached_ = true;
};

class TimedMarkers final : public gpu::Timestamps {
 public:
  TimedMarkers(const Context& context, size_t count) : context_(context), markers_(count) {}

  void write(size_t slot) override;
  double seconds_between(size_t first, size_t second) override {
    return markers_[second]->seconds_since(*markers_[first]);
  }

 private:
  const Context& context_;
  std::vector<std::unique_ptr<Marker>> markers_;
};

}  // namespace tic::rt::cuda
