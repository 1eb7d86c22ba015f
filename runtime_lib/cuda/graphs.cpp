#include "cuda/graphs.h"

#include <memory>
#include <utility>

namespace tic::rt::cuda {
namespace {

// Fewer gain nothing. More take long to build, and their launch no longer overlaps their start.
constexpr size_t min_commands = 4, max_commands = 4096;

}  // namespace

Result Commands::launch(CUfunc_st* function, unsigned groups, unsigned group_size, void** parameters) {
  ++count_;
  if (!graph_)
    return context_.cuLaunchKernel(function, groups, 1, 1, group_size, 1, 1, 0, context_.stream(), parameters,
                                   nullptr);
  const KernelNode node{function, {groups, 1, 1}, {group_size, 1, 1}, 0, parameters, nullptr};
  CUgraphNode_st* const before = last_;
  return context_.cuGraphAddKernelNode(&last_, graph_, before ? &before : nullptr, before ? 1 : 0, &node);
}

Result Commands::fill_word(Address to, unsigned word) {
  ++count_;
  if (!graph_) return context_.cuMemsetD32Async(to, word, 1, context_.stream());
  const FillNode node{to, sizeof word, word, sizeof word, 1, 1};
  CUgraphNode_st* const before = last_;
  return context_.cuGraphAddMemsetNode(&last_, graph_, before ? &before : nullptr, before ? 1 : 0, &node,
                                       context_.handle());
}

Graphs::~Graphs() {
  for (auto& [kernel, latest] : kernels_) forget_graph(latest);
}

// The driver lets a launch that is under way finish.
void Graphs::forget_graph(Latest& latest) {
  if (latest.graph) context_.call_quietly(context_.cuGraphExecDestroy, std::exchange(latest.graph, nullptr));
}

void Graphs::queue(size_t kernel, std::string_view inputs, const Plan& plan) {
  Latest& latest = kernels_[kernel];
  if (!context_.cuGraphLaunch || latest.inputs != inputs || latest.commands < min_commands ||
      latest.commands > max_commands) {
    forget_graph(latest);
    latest.commands = 0;
    latest.inputs = inputs;
    Commands commands(context_);
    plan(commands);
    latest.commands = commands.count();
    return;
  }
  if (!latest.graph) latest.graph = build(plan);
  context_.check(context_.cuGraphLaunch(latest.graph, context_.stream()), "launch a graph");
}

CUgraphExec_st* Graphs::build(const Plan& plan) {
  CUgraph_st* outline = nullptr;
  context_.check(context_.cuGraphCreate(&outline, 0), "begin a graph");
  const std::unique_ptr<CUgraph_st, Result (*)(CUgraph_st*)> owned(outline, context_.cuGraphDestroy);
  Commands commands(context_, outline);
  plan(commands);
  CUgraphExec_st* graph = nullptr;
  context_.check(context_.cuGraphInstantiateWithFlags(&graph, outline, 0), "build a graph");
  return graph;
}

}  // namespace tic::rt::cuda
