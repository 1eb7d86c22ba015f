// Chunks, tasks and workgroups. Each invocation runs alone as far as its next barrier, so a missing barrier
// shows as a wrong result.
#include <algorithm>

#include "ir/interpreter/machine.h"

namespace tic::ir::interpreter {
namespace {

constexpr uint64_t subgroup_size = 32, max_groups = 65535;

// Of each `size` invocations.
void total_each(size_t size, const Step& step, std::span<Frame* const> frames) {
  Type type = step.source->result()->type;
  Arithmetic combine = arithmetic_for(step.source->combiner(), type, type);
  for (size_t first = 0; first < frames.size(); first += size) {
    auto subgroup = frames.subspan(first, std::min(size, frames.size() - first));
    uint64_t total = subgroup[0]->slots[step.a];
    for (const Frame* frame : subgroup.subspan(1)) total = combine(total, frame->slots[step.a]);
    for (Frame* frame : subgroup) frame->slots[step.to] = total;
  }
}

void shuffle_subgroups(const Step& step, std::span<Frame* const> frames) {
  for (size_t k = 0; k < frames.size(); ++k) {
    size_t source = step.op == Op::subgroup_swap ? k ^ step.source->stride() : k - k % subgroup_size;
    frames[k]->slots[step.to] = frames[std::min(source, frames.size() - 1)]->slots[step.a];
  }
}

// Whether the steps from here to the end of their region include a wait.
bool has_wait(const Step* step) {
  for (int depth = 0; depth >= 0; ++step) {
    if (step->action == Action::wait) return true;
    if (step->action == Action::repeat_region) ++depth;
    if (step->action == Action::end) --depth;
  }
  return false;
}

}  // namespace

void Machine::start_task(const Step& step, Frame& frame) {
  const Instruction& source = *step.source;
  Frame& task = take_frame(step.number);
  const Function& function = task.code.function;
  const Values& arguments = function.body.arguments;
  for (size_t k = 0; k < arguments.size(); ++k)
    task[arguments[k]] = frame[source.operands[step.op == Op::dispatch ? k + 1 : k]];
  if (step.op == Op::launch) {
    for (uint64_t chunk = 0; chunk < frame.slots[step.a]; ++chunk) {
      task[arguments[0]] = chunk;
      run_to_end(task, task.code.steps.data());
    }
    return give_back(task);
  }
  auto count_on = [&](int64_t axis) {
    return load_bits(access(step, memory.internal(FieldRole::frame), source.offset() + 4 * axis, 4, false),
                     4);
  };
  if (step.op == Op::dispatch_indirect && (count_on(1) != 1 || count_on(2) != 1))
    trap(step, "the groups are not on one axis");
  uint64_t count = step.op == Op::dispatch ? frame.slots[step.a] : count_on(0);
  if (count > max_groups) trap(step, std::to_string(count) + " groups are more than every device allows");
  run_groups(task, {count, function.group_size, task.code.steps.data()});
  give_back(task);
}

void Machine::run_groups(Frame& frame, const Groups& groups) {
  // Invocations that never wait for each other can take turns in one frame.
  std::vector<Frame*> frames;
  for (int k = 0, count = groups.count != 0 && has_wait(groups.first) ? groups.size : 0; k < count; ++k)
    frames.emplace_back(&take_frame(frame.code.function.id))->slots = frame.slots;
  group_size = groups.size;
  for (group = 0; group < groups.count; ++group) {
    for (Reference shared : frame.code.shared) std::memset(memory[shared].data, garbage, memory[shared].size);
    if (!frames.empty())
      run_together(frames, groups.first);
    else
      for (invocation = 0; invocation < group_size; ++invocation) run_to_end(frame, groups.first);
  }
  for (Frame* each : frames) give_back(*each);
}

void Machine::run_together(std::span<Frame* const> frames, const Step* first) {
  for (const Step* next = first;;) {
    const Step* stop = nullptr;
    for (invocation = 0; invocation < frames.size(); ++invocation) {
      const Step* own = run(*frames[invocation], next);
      if (stop != nullptr && own != stop)
        trap(own->action == Action::wait ? *own : *stop, "only some invocations of the group reach it");
      stop = own;
    }
    if (stop->action == Action::end) return;
    if (stop->op == Op::group_total) total_each(frames.size(), *stop, frames);
    if (stop->op == Op::subgroup_total) total_each(subgroup_size, *stop, frames);
    if (stop->op == Op::subgroup_swap || stop->op == Op::subgroup_first) shuffle_subgroups(*stop, frames);
    next = stop + 1;
  }
}

uint64_t Machine::about_subgroup(Op op) const {
  if (op == Op::subgroup_count) return (group_size + subgroup_size - 1) / subgroup_size;
  return op == Op::subgroup_id ? invocation / subgroup_size : invocation % subgroup_size;
}

}  // namespace tic::ir::interpreter
