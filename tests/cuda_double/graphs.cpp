// The double's entry points for graphs, which it makes only by capturing an idle stream.
#include <utility>

#include "driver.h"

namespace tic::cuda_double {

TIC_EXPORT CUresult cuStreamBeginCapture_v2(Stream* stream, unsigned mode) {
  return call_in_context([&](Context& context) {
    if (live(context.streams, stream, "stream").is_capturing || !stream->queue.empty() || mode > 2)
      fail(CUDA_ERROR_INVALID_VALUE, "the stream is busy, or the mode is unknown");
    stream->is_capturing = true;
  });
}

TIC_EXPORT CUresult cuStreamEndCapture(Stream* stream, Work** graph) {
  return call_in_context([&](Context& context) {
    if (!std::exchange(live(context.streams, stream, "stream").is_capturing, false))
      fail(CUDA_ERROR_INVALID_VALUE, "the stream is not capturing");
    *graph = &context.graphs.emplace_back(std::exchange(stream->queue, {}));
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
    Work& queue = live(context.streams, stream, "stream").queue;
    queue.insert(queue.end(), work.begin(), work.end());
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
