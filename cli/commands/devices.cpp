#include "cli/commands/devices.h"

#include <algorithm>
#include <span>

#include "cli/data/bundle.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

// One entry for each device to open; an empty one leaves the choice to the runtime.
std::vector<std::string> choose_variants(const TicTarget& target, const std::string& asked,
                                         std::ostream& notes) {
  const std::span built(target.variants, target.variant_count);
  if (built.empty() || asked.empty()) return {""};
  if (asked != "all") {
    if (std::ranges::count(built, asked) == 0)
      throw UsageError(concat("'", asked, "' is not a CPU variant; give 'all' or one of ", join(built)));
    return {asked};
  }
  const std::vector<std::string> runnable = runtime::cpu_variants();
  std::vector<std::string> chosen;
  for (const char* variant : built) {
    if (std::ranges::count(runnable, variant) != 0)
      chosen.emplace_back(variant);
    else
      notes << "skipped " << target.name << " (" << variant << "): this processor cannot run it\n";
  }
  return chosen;
}

// Likewise. Without a driver, opening the default device is what gives the reason.
std::vector<std::string> choose_gpus(const TargetChoice& target) {
  size_t count = 0;
  if (target.device != "all") return {target.device};
  if (tic_device_count(target.name.c_str(), &count) != TIC_OK) return {""};
  std::vector<std::string> indices(count);
  for (size_t i = 0; i < count; ++i) indices[i] = std::to_string(i);
  return indices;
}

const char* null_if_empty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

std::vector<runtime::Device> open_target(const TicTarget& built, const TargetChoice& target,
                                         const DeviceChoice& choice, std::ostream& notes) {
  const bool is_cpu = target.name == "cpu";
  const bool is_required = target.is_named || (is_cpu && !choice.cpu_variant.empty());
  std::vector<runtime::Device> devices;
  std::vector<std::string> reasons;
  for (const std::string& which :
       is_cpu ? choose_variants(built, choice.cpu_variant, notes) : choose_gpus(target)) {
    auto device = open_device(target.name, which, choice);
    if (device)
      devices.push_back(*std::move(device));
    else if (device.code() == TIC_NO_DEVICE)
      reasons.push_back(device.message());
    else
      fail("cannot run on ", target.name, ": ", device.message());
  }
  if (devices.empty() && is_required) fail("cannot run on ", target.name, ": ", join(reasons));
  for (const std::string& reason : reasons) notes << "skipped " << target.name << ": " << reason << '\n';
  return devices;
}

}  // namespace

runtime::Result<runtime::Device> open_device(const std::string& target, const std::string& which,
                                             const DeviceChoice& choice) {
  return runtime::Device::create({.target = target.c_str(),
                                  .select = target == "cpu" ? nullptr : null_if_empty(which),
                                  .cpu_variant = target == "cpu" ? null_if_empty(which) : nullptr,
                                  .threads = choice.threads,
                                  .minimum_limits = choice.minimum_limits});
}

std::vector<runtime::Device> open_devices(const runtime::Bundle& bundle, const DeviceChoice& choice,
                                          std::ostream& notes) {
  std::vector<runtime::Device> devices;
  bool has_gpu = false;
  for (const TargetChoice& target : choice.targets) {
    const TicTarget* built = find_target(bundle, target.name);
    if (built == nullptr) {
      if (target.is_named)
        fail("the bundle has no code for ", target.name, ", only for ",
             join(bundle.targets(), [](const TicTarget* other) { return other->name; }),
             "; build it with --target ", target.name);
      notes << "skipped " << target.name << ": the bundle has no code for it\n";
      continue;
    }
    for (runtime::Device& device : open_target(*built, target, choice, notes)) {
      has_gpu |= target.is_gpu();
      devices.push_back(std::move(device));
    }
  }
  const std::string selection = choice.gpu_asked_for();
  // `all` may pass over the targets that lack the device asked for, but not over every one.
  if (!selection.empty() && !has_gpu)
    fail("no target has a device that matches '", selection, "'; 'tic doctor' lists the devices");
  if (devices.empty()) fail("none of the bundle's targets has a device on this machine");
  return devices;
}

void require_working_copies(const runtime::Device& device) {
  // The second write replaces the first in any staging memory, from which a read might otherwise get it.
  constexpr uint32_t first = 0x600dc0de, second = ~first;
  auto buffer = value_of(runtime::Buffer::create(device, sizeof first + sizeof second));
  require(buffer.write(0, &first, sizeof first));
  require(buffer.write(sizeof first, &second, sizeof second));
  uint32_t found = 0;
  require(buffer.read(0, &found, sizeof found));
  if (found != first)
    fail(describe(device), " does not give back what is written to it: its driver runs nothing; ",
         "'tic doctor' lists the other devices");
}

std::string describe(const runtime::Device& device) {
  const TicDeviceInfo& info = device.info();
  if (info.cpu_variant == nullptr) return concat(info.target, " (", info.name, ")");
  return concat(info.target, " (", info.cpu_variant, ", ", count_of(info.threads, "thread"), ")");
}

}  // namespace tic::cli
