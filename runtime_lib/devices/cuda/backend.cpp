#include "devices/cuda/backend.h"

#include <array>

#include "devices/cuda/array.h"
#include "devices/cuda/command_stream.h"
#include "devices/cuda/memory.h"
#include "devices/cuda/module.h"
#include "error.h"

namespace tic::rt::cuda {
namespace {

constexpr uint32_t oldest_architecture = 75;               // the PTX's target
constexpr size_t parameter_bytes = 4096;                   // what a kernel may take on every driver
constexpr uint32_t max_surfaces = 32, max_textures = 128;  // in one kernel
constexpr const char* capabilities[] = {"float64",       "int64",     "int64_atomics",
                                        "float_atomics", "subgroups", "narrow_storage"};

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  const Driver api = open_driver();
  std::vector<Gpu> gpus(api.device_count);
  std::vector<DeviceCandidate> candidates(gpus.size());
  for (int i = 0; i < api.device_count; ++i) {
    int handle = 0;
    api.check(api.cuDeviceGet(&handle, i), "list its devices");
    gpus[i] = describe_gpu(api, handle);
    candidates[i] = gpus[i].candidate;
  }
  const Gpu& chosen = gpus[choose_device(candidates, "CUDA", desc.select)];
  return gpu::make_device(std::make_shared<Backend>(std::make_unique<Context>(api, chosen.handle), chosen));
}

}  // namespace

Gpu describe_gpu(const Driver& api, int handle) {
  constexpr const char* action = "describe a device";
  Gpu gpu{handle};
  auto attribute = [&](Attribute which) {
    int value = 0;
    api.check(api.cuDeviceGetAttribute(&value, which, gpu.handle), action);
    return value;
  };
  std::array<char, 256> name{};
  api.check(api.cuDeviceGetName(name.data(), name.size() - 1, gpu.handle), action);
  size_t memory = 0;
  api.check(api.cuDeviceTotalMem_v2(&memory, gpu.handle), action);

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

Backend::Backend(std::unique_ptr<Context> context, Gpu gpu)
    : context_(std::move(context)),
      gpu_(std::move(gpu)),
      driver_(concat(context_->version, ", sm_", gpu_.architecture)) {
  info = {.target = "cuda",
          .name = gpu_.candidate.name.c_str(),
          .driver = driver_.c_str(),
          .capabilities = capabilities,
          .capability_count = std::size(capabilities),
          .limits = &gpu_.limits};
  traits = {.is_adopted = context_->is_adopted(),
            .replays = context_->cuGraphLaunch != nullptr,
            .has_addresses = true,
            .orders_commands = true,
            .longest_upload = 64 * word_size,  // each word is a command
            .storage_images = max_surfaces,
            .sampled_images = max_textures};
}

void Backend::enter(std::string_view, Job job) {
  const Context::Scope scope(*context_);
  job();
}

std::unique_ptr<gpu::Buffer> Backend::allocate(size_t size, gpu::Residence residence) {
  if (residence == gpu::Residence::host) return std::make_unique<PinnedBuffer>(*context_, size);
  return std::make_unique<DeviceBuffer>(*context_, size);
}

bool Backend::can_bind(const ImageBinding& binding, const TextureShape& shape, const gpu::Image* image) {
  return image ? own(*image).can_bind(binding) : Array::can_make(shape);
}

std::unique_ptr<gpu::Image> Backend::make_image(const TextureShape& shape) {
  return Array::make(*context_, shape);
}

std::unique_ptr<gpu::Code> Backend::load(const Bundle& bundle, const Target& target) {
  return std::make_unique<Module>(*context_, bundle, target, gpu_.architecture);
}

std::unique_ptr<gpu::Stream> Backend::open_stream() { return std::make_unique<CommandStream>(*context_); }

constinit DeviceDriver driver{[]() -> size_t { return open_driver().device_count; }, create_device};

}  // namespace tic::rt::cuda
