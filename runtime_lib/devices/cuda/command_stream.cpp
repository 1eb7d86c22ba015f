#include "devices/cuda/command_stream.h"

#include <algorithm>
#include <utility>

#include "devices/cuda/events.h"
#include "devices/cuda/memory.h"
#include "devices/cuda/module.h"
#include "error.h"

namespace tic::rt::cuda {
namespace {

// Fewer gain nothing from a graph. More take long to build, and their launch no longer overlaps their start.
constexpr size_t min_graph_commands = 4, max_graph_commands = 4096;

Address address_of(const gpu::Range& range) { return range.buffer ? range.buffer->handle + range.offset : 0; }

}  // namespace

CommandStream::~CommandStream() {
  for (auto& [key, replay] : replays_) forget_graph(replay);
}

void CommandStream::copy(const gpu::Range& from, const gpu::Range& to) {
  CUstream_st* const stream = context_.stream();
  if (std::byte* host = from.buffer->mapped)
    context_.check(context_.cuMemcpyHtoDAsync_v2(address_of(to), host + from.offset, to.size, stream),
                   "copy to the device");
  else if (to.buffer->mapped)
    context_.check(
        context_.cuMemcpyDtoHAsync_v2(to.buffer->mapped + to.offset, address_of(from), to.size, stream),
        "copy from the device");
  else
    context_.check(context_.cuMemcpyDtoDAsync_v2(address_of(to), address_of(from), to.size, stream),
                   "copy on the device");
}

void CommandStream::copy_image(const gpu::Image& image, const gpu::Buffer& buffer, gpu::Direction direction) {
  const TicImageShape& shape = image.shape;
  const size_t row_size = shape.width * texel_size(shape.format), height = std::max(shape.height, 1u);
  Copy3d copy{
      .from = {.type = MemoryType::array, .array = array_of(image)},
      .to = {.type = MemoryType::device, .address = buffer.handle, .pitch = row_size, .height = height},
      .row_size = row_size,
      .height = height,
      .depth = std::max(shape.depth, 1u)};
  if (direction == gpu::Direction::to_image) std::swap(copy.from, copy.to);
  context_.check(context_.cuMemcpy3DAsync_v2(&copy, context_.stream()), "copy an array");
}

Result CommandStream::add_node(auto function, auto... parameters) {
  CUgraphNode_st* const before = outline_->last;
  return function(&outline_->last, outline_->graph, before ? &before : nullptr, before ? 1 : 0,
                  parameters...);
}

void CommandStream::fill(const gpu::Range& to, uint32_t word) {
  ++command_count_;
  const FillNode node{address_of(to), to.size, word, word_size, to.size / word_size, 1};
  context_.check(outline_ ? add_node(context_.cuGraphAddMemsetNode, &node, context_.handle())
                          : context_.cuMemsetD32Async(node.to, word, node.width, context_.stream()),
                 "fill memory");
}

// A fill carries its value with it, where a copy would need host memory that lasts until it runs.
void CommandStream::upload(const gpu::Range& to, const void* data) {
  for (size_t done = 0; done < to.size; done += word_size)
    fill(to.part(done, word_size), load<uint32_t>(static_cast<const std::byte*>(data) + done));
}

// The driver copies the parameters before it returns.
void CommandStream::dispatch(const gpu::DispatchCommand& command) {
  const Task& task = command.task;
  if (command.indirect.buffer)
    fail(TIC_BAD_BUNDLE, task.label, " has an indirect dispatch, which CUDA lacks; build it again");
  ++command_count_;
  addresses_.clear();
  parameters_.clear();
  for (const gpu::Range& range : command.ranges) addresses_.push_back(address_of(range));
  for (Address& address : addresses_) parameters_.push_back(&address);
  if (!command.push.empty()) parameters_.push_back(const_cast<std::byte*>(command.push.data()));
  const KernelNode node{static_cast<const Function&>(command.pipeline).handle,
                        {command.groups, 1, 1},
                        {task.group_size, 1, 1},
                        0,
                        parameters_.empty() ? nullptr : parameters_.data(),
                        nullptr};
  const Result result = outline_
                            ? add_node(context_.cuGraphAddKernelNode, &node)
                            : context_.cuLaunchKernel(node.function, command.groups, 1, 1, task.group_size, 1,
                                                      1, 0, context_.stream(), node.parameters, nullptr);
  if (result != Result::success) context_.report(result, concat("launch ", task.label));
}

void CommandStream::submit(gpu::Fence* fence) {
  if (fence) static_cast<Marker*>(fence)->place();
}

void CommandStream::replay(size_t key, std::string_view inputs, Job commands) {
  Replay& latest = replays_[key];
  if (latest.inputs != inputs || latest.commands < min_graph_commands ||
      latest.commands > max_graph_commands) {
    forget_graph(latest);
    latest.commands = command_count_ = 0;
    latest.inputs = inputs;
    commands();
    latest.commands = command_count_;
    return;
  }
  if (!latest.graph) latest.graph = build_graph(commands);
  context_.check(context_.cuGraphLaunch(latest.graph, context_.stream()), "launch a graph");
}

// The driver lets a launch that is under way finish.
void CommandStream::forget_graph(Replay& replay) {
  if (replay.graph) context_.call_quietly(context_.cuGraphExecDestroy, std::exchange(replay.graph, nullptr));
}

CUgraphExec_st* CommandStream::build_graph(Job commands) {
  Outline outline;
  context_.check(context_.cuGraphCreate(&outline.graph, 0), "begin a graph");
  auto drop = [this](Outline* done) {
    outline_ = nullptr;
    context_.cuGraphDestroy(done->graph);
  };
  const std::unique_ptr<Outline, decltype(drop)> guard(outline_ = &outline, drop);
  commands();
  CUgraphExec_st* graph = nullptr;
  context_.check(context_.cuGraphInstantiateWithFlags(&graph, outline.graph, 0), "build a graph");
  return graph;
}

std::unique_ptr<gpu::Fence> CommandStream::make_fence() {
  return std::make_unique<Marker>(context_, event_disable_timing);
}

std::unique_ptr<gpu::Timestamps> CommandStream::make_timestamps(size_t count) {
  return std::make_unique<TimedMarkers>(context_, count);
}

}  // namespace tic::rt::cuda
