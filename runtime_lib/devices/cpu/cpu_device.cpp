// The CPU as a device: its threads, its memory, and the code of each bundle.
#include <algorithm>
#include <tuple>

#include "devices/cpu/cpu_executor.h"
#include "devices/cpu/host_memory.h"
#include "devices/cpu/jobs.h"
#include "devices/cpu/variants.h"
#include "error.h"

namespace tic::rt::cpu {
namespace {

// More would have nothing to do.
constexpr uint32_t max_threads = max_chunks;

// The target "c" has one variant, of the same name.
bool is_c(const char* name) { return name && name == std::string_view("c"); }

class CpuProgram final : public Program {
 public:
  CpuProgram(const Bundle& bundle, const Target& target, const char* variant, Resources& resources)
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

  std::unique_ptr<Executor> instantiate(const Target& target) override {
    return make_executor(target, kernels_, resources_);
  }

 private:
  NativeKernel find(const Bundle& bundle, const Target& target, const std::string& symbol) {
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
  CpuDevice(const TicDeviceDesc& desc, const char* variant, uint32_t threads)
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
  std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) override {
    return std::make_unique<CpuProgram>(bundle, target, info_.cpu_variant, resources_);
  }

  Resources resources_;
  std::string name_;
};

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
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
