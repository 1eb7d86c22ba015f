#include "devices/device.h"

#include "error.h"

namespace tic::rt {
namespace {

constexpr const char* fork_advice =
    ", which no GPU driver survives; fork before the first use of it, or call exec, or use the target 'cpu'";

// A thread of the parent may have held a device's own.
std::mutex inherited_programs_mutex;
const system::AfterFork unlock([] { std::construct_at(&inherited_programs_mutex); });

const ListedDevice& find_device(const char* target) {
  if (!target) return device_list().front();
  const std::string_view name = target;
  std::vector<std::string_view> known;
  for (const ListedDevice& device : device_list()) {
    if (name == device.target) return device;
    if (device.driver) known.push_back(device.target);
  }
  if (name == "hlsl" || name == "msl") {
    fail(TIC_INVALID_ARGUMENT, "target '", name, "' only exports shaders, for ",
         name == "hlsl" ? "'d3d11', 'd3d12' or " : "",
         "an engine to dispatch; this runtime has: ", comma_list(known));
  }
  fail(TIC_INVALID_ARGUMENT, "unknown target '", name, "'; this runtime has: ", comma_list(known));
}

DeviceDriver& claimed_driver(const char* target) {
  const ListedDevice& device = find_device(target);
  if (!device.driver && !device.option) fail(TIC_NO_DEVICE, "only Windows has Direct3D; use 'vulkan' here");
  if (!device.driver) {
    fail(TIC_NO_DEVICE, "this runtime was built without the device for '", device.target,
         "'; build it with -D", device.option, "=ON");
  }
  device.driver->claim(device.target);
  return *device.driver;
}

}  // namespace

void DeviceDriver::claim(const char* target) {
  uint32_t found = 0;
  if (survives_fork || starter.compare_exchange_strong(found, system::process_generation())) return;
  if (found != system::process_generation())
    fail(TIC_NO_DEVICE, "the driver for '", target, "' was started before this process was forked",
         fork_advice);
}

size_t count_devices(const char* target) { return claimed_driver(target).count(); }

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  return claimed_driver(desc.target).create(desc);
}

void Device::require_usable() const {
  if (is_left_behind())
    fail(TIC_DEVICE_LOST, "the '", info_.target, "' device was made before this process was forked",
         fork_advice);
}

Program& Device::program_for(const std::shared_ptr<const Bundle>& bundle) {
  const std::lock_guard lock(is_inherited() ? inherited_programs_mutex : programs_mutex_);
  std::erase_if(programs_, [](const CachedProgram& cached) { return cached.bundle.expired(); });
  for (const CachedProgram& cached : programs_) {
    if (cached.bundle.lock() == bundle) return *cached.program;
  }
  programs_.push_back({bundle, load(*bundle, find_target(*bundle, info_.target))});
  return *programs_.back().program;
}

}  // namespace tic::rt
