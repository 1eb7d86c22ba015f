// A launch that repeats the kernel's last one, arguments and arrays alike, is queued as one CUDA graph.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "cuda/context.h"

namespace tic::rt::cuda {

class Graphs {
 public:
  // Queues commands on a stream, and gives their number. It must not wait for the stream.
  using Commands = std::function<size_t(CUstream_st*)>;

  explicit Graphs(const Context& context) : context_(context) {}
  Graphs(const Graphs&) = delete;
  ~Graphs();

  // `inputs` must hold all that the commands depend on.
  void queue(size_t kernel, std::string_view inputs, const Commands& commands);

 private:
  struct Latest {
    std::string inputs;
    size_t commands = 0;
    CUgraphExec_st* graph = nullptr;
  };

  void forget_graph(Latest& latest);
  CUgraphExec_st* capture(const Commands& commands);

  const Context& context_;
  // The context's stream is shared with other instances, whose work must not be captured.
  CUstream_st* recorder_ = nullptr;
  std::map<size_t, Latest> kernels_;
};

}  // namespace tic::rt::cuda
