#include "cuda/graphs.h"

#include <utility>

namespace tic::rt::cuda {
namespace {

// Fewer gain nothing. More take long to build, and their launch no longer overlaps their start.
constexpr size_t min_commands = 4, max_commands = 4096;

}  // namespace

Graphs::~Graphs() {
  for (auto& [kernel, latest] : kernels_) forget_graph(latest);
  if (recorder_) context_.call_quietly(context_.cuStreamDestroy_v2, recorder_);
}

// The driver lets a launch that is under way finish.
void Graphs::forget_graph(Latest& latest) {
  if (latest.graph) context_.call_quietly(context_.cuGraphExecDestroy, std::exchange(latest.graph, nullptr));
}

void Graphs::queue(size_t kernel, std::string_view inputs, const Commands& commands) {
  Latest& latest = kernels_[kernel];
  if (!context_.cuGraphLaunch || latest.inputs != inputs || latest.commands < min_commands ||
      latest.commands > max_commands) {
    forget_graph(latest);
    latest.commands = 0;
    latest.inputs = inputs;
    latest.commands = commands(context_.stream());
    return;
  }
  if (!latest.graph) latest.graph = capture(commands);
  context_.check(context_.cuGraphLaunch(latest.graph, context_.stream()), "launch a graph");
}

CUgraphExec_st* Graphs::capture(const Commands& commands) {
  if (!recorder_) context_.check(context_.cuStreamCreate(&recorder_, stream_non_blocking), "make a stream");
  // Relaxed, so that the program's other threads may go on using CUDA as they like.
  context_.check(context_.cuStreamBeginCapture_v2(recorder_, CaptureMode::relaxed), "begin a graph");
  CUgraph_st* outline = nullptr;
  try {
    commands(recorder_);
  } catch (...) {
    if (context_.cuStreamEndCapture(recorder_, &outline) == Result::success) context_.cuGraphDestroy(outline);
    throw;
  }
  context_.check(context_.cuStreamEndCapture(recorder_, &outline), "end a graph");
  CUgraphExec_st* graph = nullptr;
  const Result built = context_.cuGraphInstantiateWithFlags(&graph, outline, 0);
  context_.cuGraphDestroy(outline);
  context_.check(built, "build a graph");
  return graph;
}

}  // namespace tic::rt::cuda
