#include "device.h"

#include <atomic>

#include "cpu/cpu_device.h"
#include "cuda/cuda_device.h"
#include "error.h"
#include "opengl/opengl_device.h"
#include "vulkan/vulkan_device.h"

namespace tic::rt {
namespace {

struct DeviceFactory {
  std::string_view target;
  std::atomic<uint32_t>*
      starter;  // the process generation that started the driver, or 0; null without a driver
  size_t (*count)();
  std::shared_ptr<Device> (*create)(const TicDeviceDesc&);
};

std::atomic<uint32_t> vulkan_starter, egl_starter, cuda_starter;

// The first is the default.
constexpr DeviceFactory factories[] = {
    {"cpu", nullptr, [] { return size_t{1}; }, cpu::create_device},
    {"vulkan", &vulkan_starter, vulkan::count_devices, vulkan::create_device},
    {"opengl", &egl_starter, opengl::count_devices, opengl::create_device},
    {"cuda", &cuda_starter, cuda::count_devices, cuda::create_device},
    {"gles", &egl_starter, opengl::count_devices, opengl::create_device}};

constexpr const char* fork_advice =
    ", which no GPU driver survives; fork before the first use of it, or call exec, or use the target 'cpu'";

// A thread of the parent may have held a device's own.
std::mutex inherited_programs_mutex;
const system::AfterFork unlock([] { std::construct_at(&inherited_programs_mutex); });

const DeviceFactory& factory_for(const char* target) {
  if (!target) return factories[0];
  const std::string_view name = target;
  std::vector<std::string_view> known;
  for (const DeviceFactory& factory : factories) {
    if (name == factory.target) return factory;
    known.push_back(factory.target);
  }
  if (name == "hlsl" || name == "msl") {
    fail(TIC_INVALID_ARGUMENT, "target '", name,
         "' only exports shaders, for an engine to dispatch; this runtime has: ", comma_list(known));
  }
  fail(TIC_INVALID_ARGUMENT, "unknown target '", name, "'; this runtime has: ", comma_list(known));
}

}  // namespace

void claim_driver(const char* target) {
  std::atomic<uint32_t>* starter = factory_for(target).starter;
  uint32_t found = 0;
  if (!starter || starter->compare_exchange_strong(found, system::process_generation())) return;
  if (found != system::process_generation())
    fail(TIC_NO_DEVICE, "the driver for '", target, "' was started before this process was forked",
         fork_advice);
}

size_t count_devices(const char* target) {
  claim_driver(target);
  return factory_for(target).count();
}

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  claim_driver(desc.target);
  return factory_for(desc.target).create(desc);
}

void Device::require_usable() const {
  if (is_left_behind())
    fail(TIC_DEVICE_LOST, "the '", info_.target, "' device was made before this process was forked",
         fork_advice);
}

Program& Device::program_for(const std::shared_ptr<const Bundle>& bundle, const Target& target) {
  const std::lock_guard lock(is_inherited() ? inherited_programs_mutex : programs_mutex_);
  std::erase_if(programs_, [](const CachedProgram& cached) { return cached.bundle.expired(); });
  for (const CachedProgram& cached : programs_) {
    if (cached.bundle.lock() == bundle) return *cached.program;
  }
  programs_.push_back({bundle, load(*bundle, target)});
  return *programs_.back().program;
}

}  // namespace tic::rt
