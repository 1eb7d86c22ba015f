#include "devices/cpu/cpu_executor.h"

#include <exception>
#include <utility>

#include "devices/cpu/host_memory.h"
#include "devices/cpu/jobs.h"
#include "devices/cpu/race_checker.h"
#include "system/float_mode.h"
#include "system/stack.h"

namespace tic::rt::cpu {
namespace {

// `struct Launch` of docs/bundles.md.
struct NativeLaunch {
  void* const* buffers;
  void* const* arrays;
  const void* arguments;
  void* pool;
  void (*run_chunks)(void* pool, ThreadPool::Task task, void* captures, int32_t chunks, int32_t loop);
  size_t threads;
  int32_t (*watch)(void* pool, int32_t event, const int32_t* words, int32_t count);
};

class CpuExecutor final : public Executor {
 public:
  [[gnu::cold]] CpuExecutor(const Target& target, std::span<const NativeKernel> kernels, Resources& resources)
      : target_(target), kernels_(kernels), resources_(resources), sizes_(target.buffers) {
    for (size_t size : target.buffers) {
      buffers_.push_back(std::make_unique<HostMemory>(size, resources.allocator));
      buffer_addresses_.push_back(buffers_.back()->host_address());
    }
  }

  std::shared_ptr<Memory> shared_buffer(size_t index) override { return buffers_[index]; }

  ControlView control() override {
    const auto in_place = [&](Address at) { return buffers_[at.buffer]->host_address() + at.offset; };
    return {in_place(target_.control.fault), in_place(target_.control.result), in_place(target_.control.log)};
  }

  [[gnu::cold]] void reserve(size_t buffer, size_t size) override {
    if (size <= sizes_[buffer]) return;
    buffers_[buffer] = std::make_shared<HostMemory>(size, resources_.allocator);
    buffer_addresses_[buffer] = buffers_[buffer]->host_address();
    sizes_[buffer] = size;
  }

  bool launch(const Launch& launch) override {
    array_addresses_.clear();
    for (const ArrayView& view : launch.arrays) {
      array_addresses_.push_back(view.buffer ? view.buffer->memory->host_address() + view.offset : view.host);
    }
    timings_ = {launch.timings, launch.timings ? launch.code.sites.size() : 0};
    const NativeLaunch native{buffer_addresses_.data(),
                              array_addresses_.data(),
                              launch.arguments,
                              this,
                              run_loop,
                              resources_.threads,
                              watch};
    stack_.enter(kernels_[launch.kernel.index], &native);
    races_.reset();
    if (callback_failure_) std::rethrow_exception(std::exchange(callback_failure_, nullptr));
    return true;
  }

  void copy_state(std::span<const SavedBuffer> snapshot, Rollback way) override {
    for (const auto& [index, stretches, copy] : snapshot) {
      for (const auto& [from, to, size] : stretches) {
        std::byte *own = buffers_[index]->host_address() + from, *saved = copy.memory->host_address() + to;
        way == Rollback::take ? std::memcpy(saved, own, size) : std::memcpy(own, saved, size);
      }
    }
  }

  bool finished() override { return true; }
  void wait() override {}

 private:
  static void run_loop(void* executor, ThreadPool::Task task, void* captures, int32_t chunks, int32_t loop) {
    auto& self = *static_cast<CpuExecutor*>(executor);
    // The index comes from the code, which the loader cannot check against the manifest.
    if (static_cast<size_t>(loop) >= self.timings_.size()) return self.run_chunks(task, captures, chunks);
    const auto start = Timing::Clock::now();
    self.run_chunks(task, captures, chunks);
    self.call_back([&] { self.timings_[loop].add_since(start); });
  }

  [[gnu::cold]] static int32_t watch(void* executor, int32_t event, const int32_t* words, int32_t count) {
    auto& self = *static_cast<CpuExecutor*>(executor);
    try {
      if (!self.races_) self.races_.emplace();
      RaceChecker& checker = (*self.races_)[event < RaceChecker::event_count ? 0 : 1];
      return self.callback_failure_ ? 0 : checker.watch(event % RaceChecker::event_count, words, count);
    } catch (...) {
      self.callback_failure_ = std::current_exception();
      return 0;
    }
  }

  void run_chunks(ThreadPool::Task task, void* captures, int32_t chunks) {
    if (resources_.jobs.run && chunks > 1) {
      Jobs jobs(task, captures, chunks);
      call_back([&] { jobs.give_to(resources_.jobs); });
      jobs.run_the_rest();
    } else if (resources_.generation == system::process_generation()) {
      resources_.pool->run(task, captures, chunks);
    } else {
      for (int32_t chunk = 0; chunk < chunks; ++chunk) task(captures, chunk);
    }
  }

  // No exception can pass through a kernel, and a fiber may come back on a thread with another mode.
  void call_back(Job job) {
    stack_.visit_caller([&] {
      try {
        job();
      } catch (...) {
        callback_failure_ = std::current_exception();
      }
    });
    system::use_standard_float_mode();
  }

  const Target& target_;
  std::span<const NativeKernel> kernels_;
  Resources& resources_;
  std::vector<size_t> sizes_;
  std::vector<std::shared_ptr<HostMemory>> buffers_;
  std::vector<void*> buffer_addresses_, array_addresses_;
  system::Stack stack_;
  // Of the launch that is running.
  std::span<Timing> timings_;
  std::exception_ptr callback_failure_;
  std::optional<std::array<RaceChecker, 2>> races_;  // of an outer loop, and of an inner one
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Target& target, std::span<const NativeKernel> kernels,
                                        Resources& resources) {
  return std::make_unique<CpuExecutor>(target, kernels, resources);
}

}  // namespace tic::rt::cpu
