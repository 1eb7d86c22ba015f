#include "cuda/executor.h"

#include <algorithm>
#include <set>

#include "bytes.h"
#include "cuda/graphs.h"
#include "cuda/launch_arrays.h"
#include "error.h"

namespace tic::rt::cuda {
namespace {

class CudaExecutor final : public Executor, private PlanDevice {
 public:
  CudaExecutor(const Context& context, const Module& module, const Bundle& bundle, const Target& target)
      : context_(context),
        module_(module),
        target_(target),
        can_fault_(std::ranges::any_of(bundle.messages, &Message::is_fault)),
        mirror_layout_(target.control),
        mirror_(context, mirror_layout_.size()),
        latest_(context),
        graphs_(context),
        launches_([this] { return std::make_unique<LaunchArrays>(context_); }) {
    std::memset(mirror_.data(), 0, mirror_.size());
    for (size_t size : target.buffers) buffers_.push_back(std::make_unique<DeviceMemory>(context, size));
  }

  ~CudaExecutor() override {
    if (context_.drain_quietly()) return;
    // Launches from before a capture can still be waited for, through their events.
    try {
      const Context::Scope scope(context_);
      launches_.finish();
    } catch (...) {
      return;  // the device is lost, so it uses nothing of ours
    }
  }

  Memory& buffer(size_t index) override { return *buffers_[index]; }

  ControlView control() override { return mirror_layout_.view(mirror_.data()); }

  bool launch(const Launch& launch) override {
    const Context::Scope scope(context_);
    launch_ = &launch;
    if (context_.is_capturing()) {
      capture(launch);
      return false;
    }
    arrays_ = &static_cast<LaunchArrays&>(launches_.begin(launch));
    try {
      arrays_->copy_in(launch.arrays);
      queue_plan(launch);
      mirror_control(launch.kernel.result != nullptr);
      arrays_->copy_out(launch.arrays);
      arrays_->mark_end();
    } catch (...) {
      context_.drain_quietly();
      launches_.cancel();
      throw;
    }
    return false;
  }

  bool finished() override {
    context_.require_not_capturing();
    const Context::Scope scope(context_);
    return captured_arrays_ ? context_.has_reached(context_.cuStreamQuery(context_.stream()))
                            : launches_.ended();
  }

  void wait() override {
    context_.require_not_capturing();
    const Context::Scope scope(context_);
    // The caller may have launched its graph since.
    if (captured_arrays_) catch_up();
    launches_.finish();
  }

  bool is_capturing() override { return context_.is_capturing(); }

 private:
  Address control_address(size_t offset) const { return buffers_[0]->address() + offset; }

  void give_commands(Commands& commands) {
    commands_ = &commands;
    run_plan(launch_->code.plan, launch_->arguments, registers_, *this);
  }

  void queue_commands() {
    Commands commands(context_);
    give_commands(commands);
  }

  void queue_plan(const Launch& launch) {
    if (launch.timings || launch.code.reads_back) return queue_commands();
    inputs_.assign(reinterpret_cast<const char*>(launch.arguments), launch.kernel.argument_size);
    for (size_t slot = 0; slot < launch.arrays.size(); ++slot) {
      const Address address = arrays_->address(slot);
      inputs_.append(reinterpret_cast<const char*>(&address), sizeof address);
    }
    graphs_.queue(launch.kernel.index, inputs_, [this](Commands& commands) { give_commands(commands); });
  }

  // It records no event, which could never be waited for, and leaves the result of a plain launch as it is.
  void capture(const Launch& launch) {
    if (!captured_arrays_) captured_arrays_.emplace(context_);
    for (const ArrayView& view : launch.arrays) {
      if (view.buffer && !static_cast<DeviceMemory&>(*view.buffer->memory).is_callers())
        captured_buffers_.insert(view.buffer->memory);
    }
    arrays_ = &*captured_arrays_;
    arrays_->copy_in(launch.arrays);
    queue_commands();
    mirror_control(false);
    arrays_->copy_out(launch.arrays);
  }

  // Each copy costs about as much as a small kernel, so words that the launch cannot change are left out.
  void mirror_control(bool with_result) {
    for (const auto& [from, to, size] : mirror_layout_.regions()) {
      if (from == target_.control.fault && !can_fault_) continue;
      if (mirror_.data() + to == control().result && !with_result) continue;
      context_.copy_to_host(mirror_.data() + to, control_address(from), size);
    }
  }

  void catch_up() {
    latest_.place();
    latest_.wait();
  }

  void start_task(size_t index, std::span<const std::byte> push, uint32_t groups) {
    const Task& task = target_.tasks[index];
    addresses_.clear();
    parameters_.clear();
    for (const Binding& binding : task.bindings)
      addresses_.push_back(binding.is_array ? arrays_->address(binding.index)
                                            : buffers_[binding.index]->address());
    for (Address& address : addresses_) parameters_.push_back(&address);
    if (!push.empty()) parameters_.push_back(const_cast<std::byte*>(push.data()));
    const Result result = commands_->launch(module_.function(index), groups, task.group_size,
                                            parameters_.empty() ? nullptr : parameters_.data());
    if (result != Result::success) {
      context_.report(result, concat("launch kernel '", launch_->kernel.name, "' at ", task.site.file, ":",
                                     task.site.line));
    }
  }

  // When profiling, runs the task on its own, between two waits.
  void dispatch(size_t site, std::span<const std::byte> push, uint32_t groups) override {
    const size_t task = launch_->code.tasks[site];
    if (!launch_->timings) return start_task(task, push, groups);
    catch_up();
    const auto start = Timing::Clock::now();
    start_task(task, push, groups);
    catch_up();
    launch_->timings[site].add_since(start);
  }

  void dispatch_indirect(size_t, std::span<const std::byte>, size_t) override {
    fail(TIC_BAD_BUNDLE, "kernel '", launch_->kernel.name,
         "' has an indirect dispatch, which CUDA lacks; build it again");
  }

  // A fill carries its value with it, where a copy would need host memory that lasts until it runs.
  void upload(size_t offset, uint64_t bits, size_t size) override {
    for (size_t done = 0; done < size; done += word_size) {
      const auto word = static_cast<uint32_t>(bits >> (8 * done));
      context_.check(commands_->fill_word(control_address(offset + done), word), "fill memory");
    }
  }

  uint32_t read_back(size_t offset) override {
    std::byte* word = mirror_.data() + ControlMirror::read_back;
    context_.copy_to_host(word, control_address(offset), word_size);
    catch_up();
    return load<uint32_t>(word);
  }

  const Context& context_;
  const Module& module_;
  const Target& target_;
  bool can_fault_;
  std::vector<std::unique_ptr<DeviceMemory>> buffers_;
  ControlMirror mirror_layout_;
  PinnedMemory mirror_;
  Marker latest_;
  Graphs graphs_;
  LaunchQueue launches_;
  // From the first capture on. Nothing tells when the caller's graph is gone.
  std::optional<LaunchArrays> captured_arrays_;
  std::set<std::shared_ptr<Memory>> captured_buffers_;

  // Of the launch being queued.
  const Launch* launch_ = nullptr;
  LaunchArrays* arrays_ = nullptr;
  Commands* commands_ = nullptr;
  std::string inputs_;
  std::vector<uint64_t> registers_;
  std::vector<Address> addresses_;
  std::vector<void*> parameters_;
};

}  // namespace

std::unique_ptr<Executor> create_executor(const Context& context, const Module& module, const Bundle& bundle,
                                          const Target& target) {
  return std::make_unique<CudaExecutor>(context, module, bundle, target);
}

}  // namespace tic::rt::cuda
