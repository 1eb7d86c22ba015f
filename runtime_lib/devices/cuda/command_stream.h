// Commands for the context's stream, which runs them in order.
//
// A replay with the shape of the last one is queued as one graph, which is updated in place if its inputs
// differ.
#pragma once

#include <map>

#include "devices/cuda/graph.h"

namespace tic::rt::cuda {

class CommandStream final : public gpu::Stream {
 public:
  explicit CommandStream(const Context& context) : context_(context) {}
  CommandStream(const CommandStream&) = delete;

  void barrier() override {}
  void copy(const gpu::Range& from, const gpu::Range& to) override;
  void copy_image(const gpu::Image& image, const gpu::Range& texels, gpu::Direction direction) override;
  void fill(const gpu::Range& to, uint32_t word) override;
  void upload(const gpu::Range& to, const void* data) override;
  void dispatch(const gpu::DispatchCommand& command) override;
  void submit(gpu::Fence* fence) override;
  bool abandon() noexcept override { return context_.drain_quietly(); }
  void replay(size_t key, std::string_view inputs, Job commands) override;
  bool is_idle() override { return context_.has_reached(context_.cuStreamQuery(context_.stream())); }

  std::unique_ptr<gpu::Fence> make_fence() override;
  std::unique_ptr<gpu::Timestamps> make_timestamps(size_t count) override;

 private:
  struct Replay {
    std::string inputs;
    CommandList commands;
    std::unique_ptr<Graph> graph;  // of those, once their shape has come twice
  };

  // Gives false if they have been queued instead, since they were too many or had a copy among them.
  bool gather(Job commands);
  void queue_unless_gathering();

  const Context& context_;
  std::map<size_t, Replay> replays_;
  CommandList gathered_;
  bool is_gathering_ = false;
};

}  // namespace tic::rt::cuda
