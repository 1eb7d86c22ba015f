#include "gpu/executor.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "error.h"
#include "gpu/control_mirror.h"
#include "gpu/field_uploads.h"
#include "gpu/frames.h"
#include "gpu/gathered_uploads.h"
#include "gpu/launch_queue.h"
#include "gpu/state_copy.h"
#include "gpu/task_timer.h"
#include "gpu/textures.h"

namespace tic::rt::gpu {
namespace {

constexpr std::string_view launching = "launch a kernel", recording = "record a frame";
constexpr size_t indirect_size = 3 * word_size;

// In the terms of Stream::submit_soon.
double work_of_copies(const Launch& launch) {
  double work = 0;
  for (const ArrayView& view : launch.arrays) {
    // The caller is going to wait for it, and must not be left with a write to come if that fails.
    if (view.host && view.writable) return HUGE_VAL;
    if (view.host) work += static_cast<double>(view.size);
  }
  return work;
}

class GpuExecutor final : public Executor, private PlanDevice, private Recorder {
 public:
  GpuExecutor(Transfers& transfers, Pipelines& pipelines, const Bundle& bundle, const Target& target)
      : transfers_(transfers),
        backend_(transfers.backend()),
        pipelines_(pipelines),
        name_(bundle.name),
        target_(target),
        encoder_(backend_, target.resources.size()),
        mirror_(transfers, bundle, target.control),
        tasks_(target.tasks.size()),
        launches_(encoder_),
        frames_(transfers, encoder_, bundle, target.control),
        field_uploads_(encoder_, target) {
    storage_->pool = encoder_.stream().make_binding_pool();
    for (const size_t size : target.buffers) {
      storage_->buffers.push_back(GpuMemory::zeroed(transfers, size));
      name_buffer(*storage_, storage_->buffers.size() - 1);
    }
    textures_ = std::make_unique<Textures>(transfers, encoder_, bundle, target, *storage_);
  }

  ~GpuExecutor() override {
    encoder_.stream().drop_held();
    if ((launches_.is_empty() && !captured_) || encoder_.abandon()) return;
    // Launches from before a capture can still be waited for, through their fences.
    try {
      backend_.enter("wait for the device", [&] { launches_.finish(); });
    } catch (...) {
      return;  // the device is lost, so it uses nothing of ours
    }
  }

  std::shared_ptr<Memory> shared_buffer(size_t index) override { return storage_->buffers[index]; }

  void reserve(size_t index, size_t size) override {
    if (size <= storage_->buffer(index).size) return;
    if (backend_.is_capturing()) {
      fail(TIC_INVALID_ARGUMENT, "this launch needs more scratch memory than '", name_,
           "' has, which cannot grow during a capture; make one such launch before capturing");
    }
    backend_.enter("allocate memory", [&] {
      auto grown =
          std::make_shared<Storage>(Storage{storage_->buffers, encoder_.stream().make_binding_pool()});
      grown->buffers[index] = GpuMemory::undefined(transfers_, size);
      name_buffer(*grown, index);
      storage_ = std::move(grown);
    });
    ++storage_version_;
    for (TaskState& task : tasks_) task.is_bound = false;
  }

  ControlView control() override { return mirror_.view(); }

  void prepare(const Kernel& kernel, const KernelCode& code) override {
    backend_.enter("compile a kernel", [&] {
      if (const KernelCode* form = textures_->image_form(kernel.index)) compile(*form);
      if (!textures_->always_runs_image_form(kernel)) compile(code);
    });
  }

  bool launch(const Launch& launch) override {
    if (backend_.traits.records) frames_.results().outdate(launch.kernel);
    follow_recordings(launch.arrays);
    backend_.enter(launching, [&] { backend_.is_capturing() ? capture(launch) : submit(launch); });
    return false;
  }

  void copy_state(std::span<const SavedBuffer> snapshot, Rollback way) override {
    copies_.clear();
    for (const SavedBuffer& saved : snapshot)
      copies_.push_back({.buffer = &saved.copy, .size = saved.copy.size, .writable = way == Rollback::take});
    const auto commands = [&](LaunchArrays& held) {
      held.keep(storage_);
      for (const SavedBuffer& saved : snapshot) held.keep(saved.copy.memory);
      return encode_state_copy(encoder_, *storage_, snapshot, way);
    };
    if (!encoder_.is_diverted()) follow_recordings(copies_);
    backend_.enter("copy a snapshot", [&] {
      if (encoder_.is_diverted()) {
        await_zeros(copies_);
        commands(frames_.arrays_for(copies_));
      } else if (backend_.is_capturing()) {
        keep_for_capture(copies_);
        encode_state_copy(encoder_, *storage_, snapshot, way);
      } else {
        queue(copies_, false, commands);
      }
    });
  }

  bool finished() override {
    require_not_capturing(backend_);
    bool has_ended = false;
    backend_.enter("poll the device", [&] {
      encoder_.stream().flush();
      has_ended = captured_ ? encoder_.stream().is_idle() : launches_.wait(false);
    });
    return has_ended;
  }

  void wait() override {
    require_not_capturing(backend_);
    for (bool has_ended = false; !has_ended;) {
      backend_.enter("wait for the device", [&] {
        // The caller may have run what it captured since.
        if (captured_) encoder_.finish();
        has_ended = launches_.wait(true);
        if (!has_ended) return;
        launches_.finish();
        mirror_.fetch();
      });
    }
  }

  Recorder* recorder() override { return backend_.traits.records ? static_cast<Recorder*>(this) : nullptr; }
  bool is_capturing() override { return backend_.is_capturing(); }

 private:
  struct TaskState {
    const Pipeline* pipeline = nullptr;
    std::vector<Range> ranges;
    uint64_t bindings = 0;
    bool is_bound = false;
    bool binds_arrays = false;  // then that lasts only one launch
  };

  // From the first capture on. Nothing tells when the caller has finished with it.
  struct Captured {
    explicit Captured(Encoder& encoder) : arrays(encoder) {}

    LaunchArrays arrays;
    std::set<std::shared_ptr<const void>> kept;
  };

  void name_buffer(const Storage& storage, size_t index) {
    backend_.set_name(storage.buffer(index), concat(name_, " buffer ", index));
  }

  void compile(const KernelCode& code) {
    for (const size_t task : code.tasks) {
      if (!tasks_[task].pipeline) tasks_[task].pipeline = &pipelines_.of_task(task);
    }
  }

  bool is_packed(const Launch& launch) const {
    return &launch.code == target_.code(launch.kernel.index).packed;
  }

  // Another instance may have recorded a launch on one of this one's fields.
  void follow_recordings(std::span<const ArrayView> arrays) {
    if (!backend_.traits.records) return;
    for (size_t i = 0; i < storage_->buffers.size(); ++i)
      transfers_.follow_recordings({extent_of(backend_, all_of(storage_->buffer(i))), true});
    for (const ArrayView& view : arrays) transfers_.follow_recordings({view.extent(), view.writable});
  }

  // What is recorded or captured may run on another queue than the one that zeroes new memory.
  void await_zeros(std::span<const ArrayView> arrays) {
    for (const auto& memory : storage_->buffers) on_gpu(*memory).await_zeros();
    for (const ArrayView& view : arrays) {
      if (view.buffer) on_gpu(*view.buffer->memory).await_zeros();
    }
  }

  // ---- The three ways that a launch can go ----

  void submit(const Launch& launch) {
    queue(launch.arrays, launch.kernel.result != nullptr, [&](LaunchArrays& arrays) {
      if (launch.timings && !timer_) timer_ = std::make_unique<TaskTimer>(encoder_);
      if (timer_) timer_->begin_launch();
      const double work =
          encode(launch, arrays, backend_.traits.replays && !launch.timings && !launch.code.reads_back);
      if (timer_) timer_->collect();
      return work + work_of_copies(launch);
    });
  }

  // `commands` gives their work.
  void queue(std::span<const ArrayView> arrays, bool has_result, const auto& commands) {
    LaunchQueue::Entry& entry = launches_.begin(arrays);
    try {
      const double work = commands(entry.arrays);
      mirror_.refresh(encoder_, *storage_, has_result);
      encoder_.submit_soon(*entry.end, work);
    } catch (...) {
      encoder_.abandon();
      launches_.cancel();
      throw;
    }
  }

  // It submits no fence, which could never be waited for, and leaves the result of a plain launch as it is.
  void capture(const Launch& launch) {
    if (is_packed(launch)) {
      fail(TIC_UNSUPPORTED, "kernel '", launch.kernel.name,
           "' cannot be captured: it has more arrays than this device has bindings");
    }
    keep_for_capture(launch.arrays);
    encode(launch, captured_->arrays, false);
    captured_->arrays.release();
    mirror_.refresh(encoder_, *storage_, false);
  }

  void keep_for_capture(std::span<const ArrayView> arrays) {
    await_zeros(arrays);
    if (!captured_) captured_ = std::make_unique<Captured>(encoder_);
    captured_->kept.insert(storage_);
    for (const ArrayView& view : arrays) {
      if (view.buffer && !on_gpu(*view.buffer->memory).is_callers_buffer())
        captured_->kept.insert(view.buffer->memory);
    }
  }

  void record(const Launch& launch, uint64_t ticket, Timing* whole) override {
    backend_.enter(launching, [&] {
      await_zeros(launch.arrays);
      const auto commands = [&] { encode(launch, frames_.arrays_for(launch.arrays), false); };
      whole ? frames_.timed_runs().time(*whole, commands) : commands();
      if (launch.kernel.result) frames_.save_result(launch.kernel, ticket, *storage_);
    });
  }

  // ---- The rest of Recorder ----

  void begin(void* commands, uint64_t frame) override {
    backend_.enter(recording, [&] {
      await_zeros({});
      frames_.begin(frame, *storage_);
      encoder_.divert(commands);
    });
  }

  void write(const TicField& field, const Box& box, const std::byte* packed) override {
    backend_.enter(recording, [&] { field_uploads_.write(*storage_, field, box, packed, frames_.arena()); });
  }

  void write(const TicBuffer& buffer, size_t offset, const void* data, size_t size) override {
    if (size > 0) backend_.enter(recording, [&] { frames_.write(buffer, offset, data, size); });
  }

  void end() override {
    backend_.enter(recording, [&] {
      frames_.end(*storage_);
      encoder_.divert(nullptr);
    });
  }

  void retire(uint64_t frame, OutputReader& reader) override {
    backend_.enter("retire a frame", [&] { frames_.retire(frame, reader); });
  }

  void read_result(const Kernel& kernel, uint64_t ticket, void* data) override {
    frames_.results().read(kernel, ticket, data);
  }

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

  // ---- A launch's commands ----

  // Gives the work of its plan.
  double encode(const Launch& given, LaunchArrays& arrays, bool may_replay) {
    const Launch launch = textures_->choose_form(given, !captured_ || &arrays != &captured_->arrays);
    compile(launch.code);
    launch_ = &launch;
    timed_code_ = &given.code;
    arrays_ = &arrays;
    arrays.keep(storage_);
    for (const size_t task : launch.code.tasks) tasks_[task].is_bound &= !tasks_[task].binds_arrays;
    // Other instances and the caller may have used the same memory since the last launch.
    encoder_.wait_for_all();
    const std::byte* arguments = copy_in(launch);
    textures_->begin(launch, arrays);
    double work = HUGE_VAL;
    const auto run = [&] {
      uploads_.begin(*storage_, arrays);
      work = run_plan(launch.code.plan, arguments, registers_, *this);
      uploads_.send();
    };
    if (may_replay) {
      encoder_.stream().replay(launch.kernel.index, inputs_of(launch, arguments), run);
      encoder_.wait_for_all();
    } else {
      run();
    }
    textures_->end(arrays);
    arrays.copy_out(launch);
    return work;
  }

  // Gives the argument block for the plan.
  const std::byte* copy_in(const Launch& launch) {
    if (!is_packed(launch)) {
      arrays_->copy_in(launch);
      return launch.arguments;
    }
    packed_arguments_.assign(launch.arguments,
                             launch.arguments + target_.code(launch.kernel.index).argument_size);
    packed_arguments_.resize(launch.code.argument_size);
    arrays_->copy_in_packed(
        launch, packed_arguments_.data() + packed_arguments_.size() - launch.arrays.size() * word_size);
    return packed_arguments_.data();
  }

  // All that the plan's commands depend on.
  std::string_view inputs_of(const Launch& launch, const std::byte* arguments) {
    auto append = [&](uint64_t number) {
      inputs_.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    inputs_.assign(reinterpret_cast<const char*>(arguments), launch.code.argument_size);
    append(storage_version_);
    for (size_t slot = 0; slot < launch.arrays.size(); ++slot) {
      const Range& range = arrays_->binding(slot);
      append(range.buffer ? range.buffer->handle : 0);
      append(range.offset);
    }
    for (const BoundImage& bound : textures_->bound()) append(bound.image->serial);
    return inputs_;
  }

  void bind(const Task& task, TaskState& state, std::span<const BoundImage> images) {
    state.ranges.clear();
    for (const Binding& binding : task.bindings) {
      state.binds_arrays |= binding.is_array;
      state.ranges.push_back(binding.is_array ? arrays_->binding(binding.index)
                                              : all_of(storage_->buffer(binding.index)));
    }
    BindingPool* pool = state.binds_arrays || !images.empty() ? arrays_->pool() : storage_->pool.get();
    if (pool && state.ranges.size() + images.size() > 0)
      state.bindings = pool->bind(task, *state.pipeline, state.ranges, images);
    // The next dispatch may have other levels.
    state.is_bound = images.empty();
  }

  // A profile has the sites of the kernel's own form.
  Timing& timing_of(size_t site) const {
    const std::vector<Site>&own = launch_->code.sites, &timed = timed_code_->sites;
    if (own.size() == timed.size()) return launch_->timings[site];
    const auto same = std::ranges::find_if(timed, [&](const Site& each) {
      return each.line == own[site].line && each.parallel == own[site].parallel;
    });
    return launch_->timings[same != timed.end() ? same - timed.begin() : 0];
  }

  void run_task(size_t site, std::span<const std::byte> push, uint32_t groups, const Range& indirect) {
    uploads_.send();
    const size_t index = launch_->code.tasks[site];
    const Task& task = target_.tasks[index];
    TaskState& state = tasks_[index];
    const std::span images = textures_->images_for(task, push);
    if (!state.is_bound) bind(task, state, images);
    const DispatchCommand command{task, *state.pipeline, state.ranges, state.bindings,
                                  push, groups,          indirect,     images};
    if (!launch_->timings) return encoder_.dispatch(command);
    Timing& timing = timing_of(site);
    if (!encoder_.is_diverted()) return timer_->dispatch(command, timing);
    frames_.timed_runs().time(timing, [&] { encoder_.dispatch(command); });
  }

  void dispatch(size_t site, std::span<const std::byte> push, uint32_t groups) override {
    run_task(site, push, groups, {});
  }

  void dispatch_indirect(size_t site, std::span<const std::byte> push, Address counts) override {
    run_task(site, push, 0, storage_->at(counts, indirect_size));
  }

  void upload(Address to, uint64_t bits, size_t size) override { uploads_.add(to, bits, size); }

  uint32_t read_back(Address from) override {
    uploads_.send();
    return mirror_.read_back(encoder_, storage_->at(from, word_size));
  }

  void end_submission() override { encoder_.submit(); }

  Transfers& transfers_;
  Backend& backend_;
  Pipelines& pipelines_;
  const char* name_;
  const Target& target_;
  Encoder encoder_;
  std::shared_ptr<Storage> storage_ = std::make_shared<Storage>();
  uint64_t storage_version_ = 0;
  std::unique_ptr<Textures> textures_;  // made once the buffers are
  ControlMirror mirror_;
  std::vector<TaskState> tasks_;
  LaunchQueue launches_;
  Frames frames_;
  FieldUploads field_uploads_;
  GatheredUploads uploads_{encoder_};
  std::unique_ptr<Captured> captured_;
  std::unique_ptr<TaskTimer> timer_;
  std::vector<ArrayView> copies_;  // of the snapshot in hand

  // Of the launch being encoded.
  const Launch* launch_ = nullptr;
  const KernelCode* timed_code_ = nullptr;
  LaunchArrays* arrays_ = nullptr;
  std::vector<std::byte> packed_arguments_;
  std::string inputs_;
  std::vector<uint64_t> registers_;
};

}  // namespace

std::unique_ptr<Executor> make_executor(Transfers& transfers, Pipelines& pipelines, const Bundle& bundle,
                                        const Target& target) {
  return std::make_unique<GpuExecutor>(transfers, pipelines, bundle, target);
}

}  // namespace tic::rt::gpu
