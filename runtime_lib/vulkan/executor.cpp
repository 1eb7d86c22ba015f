#include "vulkan/executor.h"

#include "bytes.h"
#include "error.h"
#include "plan/hazards.h"
#include "vulkan/frames.h"

namespace tic::rt::vulkan {
namespace {

class VulkanExecutor final : public Executor, private PlanDevice, private Recorder {
 public:
  VulkanExecutor(const Bundle& bundle, const Target& target, Pipelines& pipelines, Transfers& transfers)
      : transfers_(transfers),
        context_(transfers.context()),
        target_(target),
        pipelines_(pipelines),
        mirror_layout_(target.control),
        mirror_(context_, mirror_layout_.size(), Residence::host),
        lasting_descriptors_(context_),
        tasks_(target.tasks.size()),
        launches_([this] { return std::make_unique<LaunchArrays>(context_, stream_); }),
        frames_(transfers, stream_, bundle, target.control),
        stream_(context_) {
    std::memset(mirror_.mapped(), 0, mirror_.size());
    for (size_t size : target.buffers) {
      buffers_.push_back(std::make_unique<DeviceMemory>(transfers, size));
      context_.vkCmdFillBuffer(stream_.next(), buffers_.back()->buffer(), 0, VK_WHOLE_SIZE, 0);
      context_.set_name(VK_OBJECT_TYPE_BUFFER, buffers_.back()->buffer(),
                        concat(bundle.name, " buffer ", buffers_.size() - 1));
    }
    // The caller may record for another queue than the one that clears them.
    if (context_.is_adopted()) stream_.finish();
    stream_.submit();
  }

  Memory& buffer(size_t index) override { return *buffers_[index]; }

  ControlView control() override { return mirror_layout_.view(mirror_.mapped()); }

  void prepare(const KernelCode& code) override {
    for (size_t task : code.tasks) {
      if (!tasks_[task].pipeline) tasks_[task].pipeline = &pipelines_.of_task(task);
    }
  }

  bool launch(const Launch& launch) override {
    transfers_.follow_recordings(buffers_[0]->extent(0, SIZE_MAX), true);
    for (const ArrayView& view : launch.arrays) transfers_.follow_recordings(view.extent(), view.writable);
    prepare(launch.code);
    arrays_ = &static_cast<LaunchArrays&>(launches_.begin(launch));
    try {
      record_plan(launch);
      mirror_control();
      arrays_->submit();
    } catch (...) {
      stream_.abandon();
      launches_.cancel();
      throw;
    }
    return false;
  }

  bool finished() override { return stream_.reached(stream_.submit()); }

  void wait() override {
    stream_.finish();
    launches_.finish();
  }

  Recorder* recorder() override { return context_.is_adopted() ? static_cast<Recorder*>(this) : nullptr; }

 private:
  struct TaskState {
    const Pipeline* pipeline = nullptr;
    VkDescriptorSet set = VK_NULL_HANDLE;
    bool binds_arrays = false;  // then the set lasts only one launch
  };

  VkBuffer control_buffer() const { return buffers_[0]->buffer(); }

  void begin(void* commands, uint64_t frame) override {
    frames_.begin(frame, buffers_);
    stream_.divert(static_cast<VkCommandBuffer>(commands));
  }

  void record(const Launch& launch, uint64_t ticket) override {
    prepare(launch.code);
    arrays_ = launch.arrays.empty() ? nullptr : &frames_.arrays_for(launch);
    record_plan(launch);
    if (launch.kernel.result) frames_.save_result(launch.kernel, ticket, control_buffer());
  }

  void end() override {
    frames_.end(control_buffer());
    stream_.end_diversion();
  }

  void retire(uint64_t frame, OutputReader& reader) override { frames_.retire(frame, reader); }
  bool has_unretired_frames() const override { return frames_.has_unretired(); }

  // A frame's ending is not the end of its command buffer, so this always waits.
  bool catch_up() override {
    if (frames_.has_unretired()) transfers_.catch_up();
    return frames_.catch_up(UINT64_MAX);
  }

  void outlive_instance(std::unique_ptr<Executor> self, std::shared_ptr<const Bundle> bundle) override {
    frames_.withdraw();
    transfers_.recordings().keep(std::move(self), std::move(bundle));
  }

  void record_plan(const Launch& launch) {
    code_ = &launch.code;
    timings_ = launch.timings;
    for (size_t task : code_->tasks) {
      if (tasks_[task].binds_arrays) tasks_[task].set = VK_NULL_HANDLE;
    }
    if (arrays_) arrays_->copy_in(launch.arrays);
    hazards_.assume_the_worst();
    run_plan(code_->plan, launch.arguments, registers_, *this);
    if (arrays_) arrays_->copy_out(launch.arrays);
  }

  void mirror_control() {
    std::array<VkBufferCopy, ControlMirror::max_regions> regions{};
    uint32_t count = 0;
    for (const auto& [from, to, size] : mirror_layout_.regions()) regions[count++] = {from, to, size};
    context_.vkCmdCopyBuffer(stream_.next(), control_buffer(), mirror_.buffer(), count, regions.data());
  }

  void make_set(const Task& task, TaskState& state) {
    bindings_.clear();
    for (const Binding& binding : task.bindings) {
      state.binds_arrays |= binding.is_array;
      bindings_.push_back(binding.is_array
                              ? arrays_->binding(binding.index)
                              : VkDescriptorBufferInfo{buffers_[binding.index]->buffer(), 0, VK_WHOLE_SIZE});
    }
    DescriptorArena& arena = state.binds_arrays ? arrays_->descriptors() : lasting_descriptors_;
    state.set = arena.make_set(state.pipeline->set_layout, bindings_);
  }

  VkCommandBuffer bind_task(size_t site, std::span<const std::byte> push) {
    const size_t index = code_->tasks[site];
    TaskState& state = tasks_[index];
    if (!state.set && !target_.tasks[index].bindings.empty()) make_set(target_.tasks[index], state);
    VkCommandBuffer commands = stream_.next(hazards_.needs_barrier(target_.tasks[index]));
    VkPipelineLayout layout = state.pipeline->layout;
    context_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, state.pipeline->handle);
    if (state.set) {
      context_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &state.set, 0,
                                       nullptr);
    }
    if (!push.empty()) {
      context_.vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push.size(), push.data());
    }
    return commands;
  }

  void labelled(size_t site, std::span<const std::byte> push, const auto& record_dispatch) {
    VkCommandBuffer commands = bind_task(site, push);
    if (!context_.vkCmdBeginDebugUtilsLabelEXT) return record_dispatch(commands);
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                     .pLabelName = target_.tasks[code_->tasks[site]].label.c_str()};
    context_.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
    record_dispatch(commands);
    context_.vkCmdEndDebugUtilsLabelEXT(commands);
  }

  // When profiling, runs the dispatch on its own, between two waits.
  void run_task(size_t site, std::span<const std::byte> push, const auto& record_dispatch) {
    if (!timings_) return labelled(site, push, record_dispatch);
    stream_.finish();
    const auto start = Timing::Clock::now();
    labelled(site, push, record_dispatch);
    stream_.finish();
    timings_[site].add_since(start);
  }

  void dispatch(size_t site, std::span<const std::byte> push, uint32_t groups) override {
    run_task(site, push, [&](VkCommandBuffer commands) { context_.vkCmdDispatch(commands, groups, 1, 1); });
  }

  void dispatch_indirect(size_t site, std::span<const std::byte> push, size_t offset) override {
    // It also reads its counts.
    hazards_.assume_the_worst();
    run_task(site, push, [&](VkCommandBuffer commands) {
      context_.vkCmdDispatchIndirect(commands, control_buffer(), offset);
    });
    hazards_.assume_the_worst();
  }

  void upload(size_t offset, uint64_t bits, size_t size) override {
    context_.vkCmdUpdateBuffer(stream_.next(), control_buffer(), offset, size, &bits);
    hazards_.assume_the_worst();
  }

  uint32_t read_back(size_t offset) override {
    stream_.copy(control_buffer(), offset, mirror_.buffer(), ControlMirror::read_back, word_size);
    stream_.finish();
    return load<uint32_t>(mirror_.mapped() + ControlMirror::read_back);
  }

  void end_submission() override { stream_.submit_unless_diverted(); }

  Transfers& transfers_;
  Context& context_;
  const Target& target_;
  Pipelines& pipelines_;
  std::vector<std::unique_ptr<DeviceMemory>> buffers_;
  ControlMirror mirror_layout_;
  Allocation mirror_;
  DescriptorArena lasting_descriptors_;
  std::vector<TaskState> tasks_;
  LaunchQueue launches_;
  Frames frames_;

  // Of the launch being recorded.
  const KernelCode* code_ = nullptr;
  LaunchArrays* arrays_ = nullptr;
  Timing* timings_ = nullptr;
  Hazards hazards_;
  std::vector<uint64_t> registers_;
  std::vector<VkDescriptorBufferInfo> bindings_;

  // Last, so that its destructor waits for the device before anything above is destroyed.
  CommandStream stream_;
};

}  // namespace

std::unique_ptr<Executor> create_executor(const Bundle& bundle, const Target& target, Pipelines& pipelines,
                                          Transfers& transfers) {
  return std::make_unique<VulkanExecutor>(bundle, target, pipelines, transfers);
}

}  // namespace tic::rt::vulkan
