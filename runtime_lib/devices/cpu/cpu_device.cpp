// Runs a bundle's native code on the calling thread and a pool of workers.
#include <algorithm>
#include <exception>
#include <tuple>
#include <utility>

#include "devices/cpu/host_memory.h"
#include "devices/cpu/jobs.h"
#include "devices/cpu/race_checker.h"
#include "devices/cpu/thread_pool.h"
#include "devices/cpu/variants.h"
#include "error.h"
#include "system/float_mode.h"
#include "system/stack.h"

namespace tic::rt::cpu {
namespace {

// More would have nothing to do.
constexpr uint32_t max_threads = max_chunks;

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
using NativeKernel = void (*)(const void* launch);

// The target "c" has one variant, of the same name.
bool is_c(const char* name) { return name && name == std::string_view("c"); }

// What a device lends its instances.
struct Resources {
  TicAllocator allocator;
  TicJobSystem jobs;
  uint32_t threads;
  std::unique_ptr<ThreadPool> pool;
  uint32_t generation = system::process_generation();  // of the process that has the pool's threads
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

  void reserve(size_t buffer, size_t size) override {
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

class CpuProgram final : public Program {
 public:
  [[gnu::cold]] CpuProgram(const Bundle& bundle, const Target& target, const char* variant,
                           Resources& resources)
      : resources_(resources) {
    if (!is_c(variant) && target.platform != platform()) {
      fail(TIC_UNSUPPORTED, "'", bundle.name, "' has CPU code for ", target.platform, ", but this is ",
           platform(), "; build it with --triple ", platform());
    }
    for (size_t i = 0; i < bundle.kernel_count; ++i) {
      const auto symbol = target.code(i).symbols.find(variant);
      if (symbol == target.code(i).symbols.end()) {
        fail(TIC_UNSUPPORTED, "'", bundle.name, "' has no code for CPU variant '", variant,
             "'; it has: ", comma_list(std::span(target.variants, target.variant_count)));
      }
      kernels_.push_back(find(bundle, target, symbol->second));
    }
  }

  [[gnu::cold]] std::unique_ptr<Executor> instantiate(const Target& target) override {
    return std::make_unique<CpuExecutor>(target, kernels_, resources_);
  }

 private:
  [[gnu::cold]] NativeKernel find(const Bundle& bundle, const Target& target, const std::string& symbol) {
    if (const auto linked = bundle.functions.find(symbol); linked != bundle.functions.end())
      return linked->second;
    if (is_c(target.name)) {
      fail(TIC_UNSUPPORTED, "the C of '", bundle.name,
           "' is not linked into this program; compile c/kernels.c, and either embed the bundle or give "
           "TicBundleDesc::functions");
    }
    if (!library_ && target.library.data()) library_.emplace(target.library);
    void* address = library_ ? system::find_symbol(library_->handle(), symbol.c_str()) : nullptr;
    if (!address) fail(TIC_BAD_BUNDLE, "the bundle's CPU code has no symbol '", symbol, "'");
    return reinterpret_cast<NativeKernel>(address);
  }

  Resources& resources_;
  std::optional<system::Library> library_;
  std::vector<NativeKernel> kernels_;
};

class CpuDevice final : public Device {
 public:
  [[gnu::cold]] CpuDevice(const TicDeviceDesc& desc, const char* variant, uint32_t threads)
      : resources_{desc.allocator, desc.jobs, threads,
                   std::make_unique<ThreadPool>(desc.jobs.run ? 1 : threads)},
        name_(concat(
            platform(), " (", variant, ", ",
            desc.jobs.run ? "the caller's jobs" : concat(threads, threads == 1 ? " thread" : " threads"),
            ")")) {
    info_ = {is_c(variant) ? "c" : "cpu", name_.c_str(), variant, threads};
  }

  // Its threads are not there to join, and its condition variables still count them.
  ~CpuDevice() override {
    if (is_inherited()) std::ignore = resources_.pool.release();
  }

  std::shared_ptr<Memory> allocate(size_t size) override {
    return std::make_shared<HostMemory>(size, resources_.allocator);
  }

 private:
  [[gnu::cold]] std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) override {
    return std::make_unique<CpuProgram>(bundle, target, info_.cpu_variant, resources_);
  }

  Resources resources_;
  std::string name_;
};

[[gnu::cold]] std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  if (desc.threads > max_threads) {
    fail(TIC_INVALID_ARGUMENT, "a CPU device can have at most ", max_threads, " threads, not ", desc.threads);
  }
  if (!desc.allocator.allocate != !desc.allocator.release)
    fail(TIC_INVALID_ARGUMENT, "an allocator needs both 'allocate' and 'release'");
  const uint32_t threads = desc.threads > 0 ? desc.threads : std::min(system::usable_cores(), max_threads);
  return std::make_shared<CpuDevice>(desc, is_c(desc.target) ? "c" : choose_variant(desc.cpu_variant),
                                     threads);
}

}  // namespace

constinit DeviceDriver driver{
    .count = [] { return size_t{1}; }, .create = create_device, .survives_fork = true};

}  // namespace tic::rt::cpu
