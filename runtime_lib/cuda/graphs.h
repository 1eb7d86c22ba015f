// A launch that repeats the kernel's last one, arguments and arrays alike, is queued as one CUDA graph.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "cuda/context.h"

namespace tic::rt::cuda {

// Where a plan's commands go: onto the stream, or into a graph as a chain of nodes. Capturing a stream of our
// own would make calls of the program's other threads fail meanwhile.
class Commands {
 public:
  explicit Commands(const Context& context, CUgraph_st* graph = nullptr) : context_(context), graph_(graph) {}

  // The driver copies the parameters before it returns.
  Result launch(CUfunc_st* function, unsigned groups, unsigned group_size, void** parameters);
  Result fill_word(Address to, unsigned word);
  size_t count() const { return count_; }

 private:
  const Context& context_;
  CUgraph_st* graph_;
  CUgraphNode_st* last_ = nullptr;
  size_t count_ = 0;
};

class Graphs {
 public:
  // It must not wait for the stream.
  using Plan = std::function<void(Commands&)>;

  explicit Graphs(const Context& context) : context_(context) {}
  Graphs(const Graphs&) = delete;
  ~Graphs();

  // `inputs` must hold all that the commands depend on.
  void queue(size_t kernel, std::string_view inputs, const Plan& plan);

 private:
  struct Latest {
    std::string inputs;
    size_t commands = 0;
    CUgraphExec_st* graph = nullptr;
  };

  void forget_graph(Latest& latest);
  CUgraphExec_st* build(const Plan& plan);

  const Context& context_;
  std::map<size_t, Latest> kernels_;
};

}  // namespace tic::rt::cuda
