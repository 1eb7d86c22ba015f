#include "opengl/executor.h"

#include "bytes.h"
#include "error.h"
#include "opengl/launch_arrays.h"
#include "plan/hazards.h"

namespace tic::rt::opengl {
namespace {

// So that the device starts on a long plan early.
constexpr size_t dispatches_per_flush = 256;

class OpenGlExecutor final : public Executor, private PlanDevice {
 public:
  OpenGlExecutor(Context& context, const Bundle& bundle, const Target& target, Shaders& shaders,
                 Buffer& staging)
      : gl_(context),
        target_(target),
        shaders_(shaders),
        mirror_layout_(target.control),
        mirror_(context, Residence::host),
        control_words_(mirror_layout_.size()),
        launches_([this] { return std::make_unique<LaunchArrays>(gl_); }) {
    gl_.run("make an instance", [&] {
      for (size_t size : target.buffers) {
        buffers_.push_back(std::make_unique<DeviceMemory>(gl_, staging, size));
        gl_.set_name(GL_BUFFER, buffers_.back()->buffer().name(),
                     concat(bundle.name, " buffer ", buffers_.size() - 1));
      }
      mirror_.reserve(control_words_.size());
      mirror_.clear();
    });
  }

  ~OpenGlExecutor() override {
    if (mirror_is_newer_) gl_.clean_up([this] { gl_.glFinish(); });
  }

  Memory& buffer(size_t index) override { return *buffers_[index]; }

  ControlView control() override { return mirror_layout_.view(control_words_.data()); }

  void prepare(const KernelCode& code) override {
    gl_.run("compile a kernel", [&] {
      for (size_t task : code.tasks) shaders_.of_task(task);
    });
  }

  bool launch(const Launch& launch) override {
    gl_.run(launching, [&] {
      prepare(launch.code);
      last_fence_ = nullptr;
      arrays_ = &static_cast<LaunchArrays&>(launches_.begin(launch));
      try {
        submit(launch);
      } catch (...) {
        launches_.cancel();
        throw;
      }
      last_fence_ = arrays_->fence();
    });
    return false;
  }

  bool finished() override {
    bool has_ended = false;
    gl_.run("poll the device", [&] {
      has_ended = launches_.ended();
      gl_.check_results("poll the device");
    });
    return has_ended;
  }

  void wait() override {
    gl_.run_after(last_fence_, "wait for the device", [this] {
      last_fence_ = nullptr;
      launches_.finish();
      if (mirror_is_newer_) mirror_.read(control_words_.data(), control_words_.size());
      mirror_is_newer_ = false;
    });
  }

 private:
  static constexpr std::string_view launching = "launch a kernel";

  Buffer& control_buffer() { return buffers_[0]->buffer(); }

  void submit(const Launch& launch) {
    launch_ = &launch;
    dispatch_count_ = 0;
    arrays_->copy_in(launch.arrays);
    gl_.check("copy a kernel's arrays");
    hazards_.assume_the_worst();
    run_plan(launch.code.plan, launch.arguments, registers_, *this);
    arrays_->copy_out(launch.arrays);
    for (const auto& [from, to, size] : mirror_layout_.regions()) {
      mirror_.copy_from(control_buffer(), from, to, size);
    }
    mirror_is_newer_ = true;
    // The caller may draw from what was written, in any way.
    if (gl_.is_adopted()) gl_.glMemoryBarrier(GL_ALL_BARRIER_BITS);
    arrays_->submit();
    // Here, so that a launch that fails is cancelled and never writes its host arrays.
    gl_.check(launching);
  }

  BufferRange range_of(const Binding& binding) const {
    if (binding.is_array) return arrays_->binding(binding.index);
    const Buffer& whole = buffers_[binding.index]->buffer();
    return {whole.name(), 0, whole.size()};
  }

  void bind_task(size_t site, std::span<const std::byte> push) {
    const size_t task = launch_->code.tasks[site];
    const Shader& shader = shaders_.of_task(task);
    gl_.glUseProgram(shader.program);
    GLuint index = 0;
    for (const Binding& binding : target_.tasks[task].bindings) {
      const BufferRange range = range_of(binding);
      gl_.bind_storage(index++, range.name, range.offset, range.size);
    }
    if (push.empty() || shader.arguments < 0) return;
    std::array<GLuint, max_push_size / word_size> words{};
    std::memcpy(words.data(), push.data(), push.size());
    gl_.glUniform1uiv(shader.arguments, round_up(push.size(), word_size) / word_size, words.data());
  }

  // When profiling, runs the dispatch on its own, between two waits.
  void run_task(size_t site, std::span<const std::byte> push, Job dispatch) {
    Timing* timings = launch_->timings;
    if (timings) gl_.glFinish();
    const auto start = timings ? Timing::Clock::now() : Timing::Clock::time_point{};
    bind_task(site, push);
    const std::string& label = target_.tasks[launch_->code.tasks[site]].label;
    if (gl_.glPushDebugGroup)
      gl_.glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, std::min(label.size(), max_label_length),
                           label.data());
    dispatch();
    if (gl_.glPopDebugGroup) gl_.glPopDebugGroup();
    if (++dispatch_count_ == dispatches_per_flush) end_submission();
    if (!timings) return;
    gl_.glFinish();
    timings[site].add_since(start);
  }

  void dispatch(size_t site, std::span<const std::byte> push, uint32_t groups) override {
    run_task(site, push, [&] {
      if (hazards_.needs_barrier(target_.tasks[launch_->code.tasks[site]]))
        gl_.glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
      gl_.glDispatchCompute(groups, 1, 1);
    });
  }

  void dispatch_indirect(size_t site, std::span<const std::byte> push, size_t offset) override {
    run_task(site, push, [&] {
      gl_.glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
      gl_.glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, control_buffer().name());
      gl_.glDispatchComputeIndirect(offset);
    });
    hazards_.assume_the_worst();
  }

  void upload(size_t offset, uint64_t bits, size_t size) override {
    control_buffer().write(offset, &bits, size);
  }

  uint32_t read_back(size_t offset) override {
    uint32_t word = 0;
    buffers_[0]->read(offset, &word, sizeof word);
    return word;
  }

  void end_submission() override {
    dispatch_count_ = 0;
    gl_.glFlush();
    gl_.check(launching);
  }

  Context& gl_;
  const Target& target_;
  Shaders& shaders_;
  std::vector<std::unique_ptr<DeviceMemory>> buffers_;
  ControlMirror mirror_layout_;
  Buffer mirror_;
  std::vector<std::byte> control_words_;  // the mirror as of the last wait, which the instance may change
  bool mirror_is_newer_ = false;
  LaunchQueue launches_;
  GLsync last_fence_ = nullptr;  // of the latest launch, if that is in the queue

  // Of the launch being submitted.
  const Launch* launch_ = nullptr;
  LaunchArrays* arrays_ = nullptr;
  size_t dispatch_count_ = 0;
  Hazards hazards_;
  std::vector<uint64_t> registers_;
};

}  // namespace

std::unique_ptr<Executor> create_executor(Context& context, const Bundle& bundle, const Target& target,
                                          Shaders& shaders, Buffer& staging) {
  return std::make_unique<OpenGlExecutor>(context, bundle, target, shaders, staging);
}

}  // namespace tic::rt::opengl
