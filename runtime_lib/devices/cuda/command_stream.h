// Commands for the context's stream, which runs them in order.
//
// A replay that repeats the last one is queued as one graph. That is built from nodes, because capturing a
// stream of our own would make calls of the program's other threads fail meanwhile.
#pragma once

#include <map>

#include "devices/cuda/context.h"
#include "gpu/backend.h"

namespace tic::rt::cuda {

class CommandStream final : public gpu::Stream {
 public:
  explicit CommandStream(const Context& context) : context_(context) {}
  CommandStream(const CommandStream&) = delete;
  ~CommandStream() override;

  void barrier() override {}
  void copy(const gpu::Range& from, const gpu::Range& to) override;
  void copy_image(const gpu::Image& image, const gpu::Buffer& buffer, gpu::Direction direction) override;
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
    size_t commands = 0;
    CUgraphExec_st* graph = nullptr;
  };
  // A graph being built, as a chain of nodes.
  struct Outline {
    CUgraph_st* graph = nullptr;
    CUgraphNode_st* last = nullptr;
  };

  void forget_graph(Replay& replay);
  CUgraphExec_st* build_graph(Job commands);
  Result add_node(auto function, auto... parameters);

  const Context& context_;
  std::map<size_t, Replay> replays_;
  Outline* outline_ = nullptr;
  size_t command_count_ = 0;  // fills and dispatches
  std::vector<Address> addresses_;
  std::vector<void*> parameters_;
};

}  // namespace tic::rt::cuda
