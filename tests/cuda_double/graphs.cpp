// The double's entry points for graphs, which it allows only as one chain of nodes.
#include <utility>

#include "driver.h"

namespace tic::cuda_double {
namespace {

// CUDA_MEMSET_NODE_PARAMS.
struct Fill {
  CUdeviceptr to;
  size_t pitch;
  unsigned value, element_size;
  size_t width, height;
};

void add_node(Command** node, Work& graph, Command* const* dependencies, size_t count, Command command) {
  if (graph.empty() ? count != 0 : count != 1 || *dependencies != &graph.back())
    fail(CUDA_ERROR_INVALID_VALUE,
         "a node does not depend on the one before it, so they would run in any order");
  *node = &graph.emplace_back(std::move(command));
}

}  // namespace

TIC_EXPORT CUresult cuGraphCreate(Work** graph, unsigned flags) {
  return call_in_context([&](Context& context) {
    if (flags != 0) fail(CUDA_ERROR_INVALID_VALUE, "a graph's flags must be 0");
    *graph = &context.graphs.emplace_back();
  });
}

TIC_EXPORT CUresult cuGraphAddKernelNode(Command** node, Work* graph, Command* const* dependencies,
                                         size_t count, const KernelCall* kernel) {
  return call_in_context([&](Context& context) {
    add_node(node, live(context.graphs, graph, "graph"), dependencies, count,
             kernel_command(context, *kernel));
  });
}

TIC_EXPORT CUresult cuGraphAddMemsetNode(Command** node, Work* graph, Command* const* dependencies,
                                         size_t count, const Fill* fill, Context* owner) {
  return call_in_context([&](Context& context) {
    if (owner != &context || fill->element_size != 4 || fill->height != 1)
      fail(CUDA_ERROR_INVALID_VALUE, "the double fills only one row of words, in the current context");
    add_node(node, live(context.graphs, graph, "graph"), dependencies, count,
             fill_command(context, fill->to, fill->value, fill->width));
  });
}

TIC_EXPORT CUresult cuGraphInstantiateWithFlags(Work** executable, Work* graph, unsigned long long flags) {
  return call_in_context([&](Context& context) {
    if (flags != 0) fail(CUDA_ERROR_INVALID_VALUE, "the double takes no flags for a graph");
    *executable = &context.executable_graphs.emplace_back(live(context.graphs, graph, "graph"));
  });
}

TIC_EXPORT CUresult cuGraphLaunch(Work* executable, Stream* stream) {
  return call_in_context([&](Context& context) {
    const Work& work = live(context.executable_graphs, executable, "executable graph");
    live(context.streams, stream, "stream").forbid_capture("launching a graph");
    stream->queue.insert(stream->queue.end(), work.begin(), work.end());
    if (driver().settings.reports_graphs) std::fprintf(stderr, "graph of %zu commands\n", work.size());
  });
}

TIC_EXPORT CUresult cuGraphDestroy(Work* graph) {
  return call_in_context(
      [&](Context& context) { destroy(context.graphs, &live(context.graphs, graph, "graph")); });
}

TIC_EXPORT CUresult cuGraphExecDestroy(Work* executable) {
  return call_in_context([&](Context& context) {
    destroy(context.executable_graphs, &live(context.executable_graphs, executable, "executable graph"));
  });
}

}  // namespace tic::cuda_double
