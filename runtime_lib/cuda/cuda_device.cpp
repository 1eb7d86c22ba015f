#include "cuda/cuda_device.h"

#include <tic/cuda.h>

#include <array>

#include "cuda/executor.h"
#include "cuda/memory.h"
#include "device_choice.h"
#include "handles.h"

namespace tic::rt::cuda {
namespace {

constexpr uint32_t oldest_architecture = 75;  // the PTX's target
constexpr size_t parameter_bytes = 4096;      // what a kernel may take on every driver
constexpr const char* capabilities[] = {"float64", "int64", "int64_atomics", "float_atomics", "subgroups"};

struct Gpu {
  int handle = 0;
  uint32_t architecture = 0;
  DeviceCandidate candidate;
  TicLimits limits{};
};

Gpu describe_gpu(const Driver& driver, int handle) {
  constexpr const char* action = "describe a device";
  Gpu gpu{handle};
  auto attribute = [&](Attribute which) {
    int value = 0;
    driver.check(driver.cuDeviceGetAttribute(&value, which, gpu.handle), action);
    return value;
  };
  std::array<char, 256> name{};
  driver.check(driver.cuDeviceGetName(name.data(), name.size() - 1, gpu.handle), action);
  size_t memory = 0;
  driver.check(driver.cuDeviceTotalMem_v2(&memory, gpu.handle), action);

  gpu.architecture =
      10 * attribute(Attribute::compute_capability_major) + attribute(Attribute::compute_capability_minor);
  // Among equals the first is chosen, which the driver takes for the fastest.
  gpu.candidate = {name.data(), attribute(Attribute::integrated) != 0 ? 0 : 1};
  if (gpu.architecture < oldest_architecture) {
    gpu.candidate.fault = concat("is sm_", gpu.architecture, ", but tic needs sm_", oldest_architecture,
                                 " (Turing) or later; use the vulkan target on it");
  } else if (attribute(Attribute::compute_mode) == compute_mode_prohibited) {
    gpu.candidate.fault = "is in the compute mode 'prohibited'; change that with nvidia-smi --compute-mode";
  }
  gpu.limits = {.buffer_size = memory,
                .buffer_count = (parameter_bytes - max_push_size) / sizeof(Address),
                .offset_alignment = 1,
                .group_size = static_cast<uint32_t>(attribute(Attribute::max_threads_per_block)),
                .group_count = INT32_MAX,
                .push_size = max_push_size};
  return gpu;
}

class CudaProgram final : public Program {
 public:
  CudaProgram(std::shared_ptr<Context> context, const Bundle& bundle, const Target& target,
              uint32_t architecture)
      : context_(std::move(context)),
        bundle_(bundle),
        target_(target),
        module_(*context_, bundle, target, architecture) {}

  std::unique_ptr<Executor> instantiate() override {
    const Context::Scope scope(*context_);
    return create_executor(*context_, module_, bundle_, target_);
  }

 private:
  // Shared, because Device destroys its programs after its subclass is gone.
  std::shared_ptr<Context> context_;
  const Bundle& bundle_;
  const Target& target_;
  Module module_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice(std::shared_ptr<Context> context, Gpu gpu)
      : context_(std::move(context)),
        gpu_(std::move(gpu)),
        driver_(concat(context_->version, ", sm_", gpu_.architecture)) {
    info_ = {.target = "cuda",
             .name = gpu_.candidate.name.c_str(),
             .driver = driver_.c_str(),
             .capabilities = capabilities,
             .capability_count = std::size(capabilities),
             .limits = &gpu_.limits};
  }

  std::shared_ptr<Memory> allocate(size_t size) override {
    const Context::Scope scope(*context_);
    return std::make_shared<DeviceMemory>(*context_, size);
  }

  bool is_adopted() const { return context_->is_adopted(); }
  const Context& context() const { return *context_; }

 private:
  std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) override {
    context_->require_not_capturing();
    const Context::Scope scope(*context_);
    return std::make_unique<CudaProgram>(context_, bundle, target, gpu_.architecture);
  }

  std::shared_ptr<Context> context_;
  Gpu gpu_;
  std::string driver_;
};

}  // namespace

size_t count_devices() { return open_driver().device_count; }

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  const Driver driver = open_driver();
  std::vector<Gpu> gpus(driver.device_count);
  std::vector<DeviceCandidate> candidates(gpus.size());
  for (int i = 0; i < driver.device_count; ++i) {
    int handle = 0;
    driver.check(driver.cuDeviceGet(&handle, i), "list its devices");
    gpus[i] = describe_gpu(driver, handle);
    candidates[i] = gpus[i].candidate;
  }
  const Gpu& gpu = gpus[choose_device(candidates, "CUDA", desc.select)];
  return std::make_shared<CudaDevice>(std::make_shared<Context>(driver, gpu.handle), gpu);
}

}  // namespace tic::rt::cuda

using namespace tic::rt;
using cuda::CudaDevice;
using cuda::DeviceMemory;

TicStatus tic_cuda_device_adopt(const TicCudaDeviceDesc* desc, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    claim_driver("cuda");
    auto context =
        std::make_shared<cuda::Context>(cuda::open_driver(), read_desc(desc, "TicCudaDeviceDesc").stream);
    const cuda::Gpu gpu = cuda::describe_gpu(*context, context->device());
    choose_device({&gpu.candidate, 1}, "CUDA", nullptr);
    result = new TicDevice{std::make_shared<CudaDevice>(context, gpu)};
  });
}

TicStatus tic_cuda_buffer_wrap(TicDevice* device, uint64_t address, size_t size, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    if (required(address, "address") % sizeof(uint64_t) != 0)
      fail(TIC_INVALID_ARGUMENT, "the address must be a multiple of 8");
    result = wrap_buffer<CudaDevice>(device, "CUDA", size, nullptr, [&](const CudaDevice& own, size_t) {
      return std::make_shared<DeviceMemory>(own.context(), DeviceMemory::Callers{address});
    });
  });
}

TicStatus tic_cuda_array_wrap(TicDevice* device, CUarray_st* array, TicImageShape shape, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    result = wrap_buffer<CudaDevice>(device, "CUDA", 0, &shape, [&](const CudaDevice& own, size_t size) {
      const cuda::Context::Scope scope(own.context());
      const cuda::Image image{required(array, "array"), shape};
      cuda::check_image(own.context(), image);
      return std::make_shared<DeviceMemory>(own.context(), size, image);
    });
  });
}
