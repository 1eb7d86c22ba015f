#include "hardware_check/plan.h"

#include <fnmatch.h>

#include <algorithm>

#include "cli/data/files.h"
#include "cli/error.h"

namespace tic::hardware_check {
namespace {

using cli::concat;

// A pattern may match the group, the file or both.
bool matches(const std::string& name, const std::string& pattern) {
  const size_t slash = name.find('/');
  return std::ranges::any_of(
      std::vector{name, name.substr(0, slash), name.substr(slash + 1)},
      [&](const std::string& part) { return fnmatch(pattern.c_str(), part.c_str(), 0) == 0; });
}

Check read_check(const Json& entry, const std::filesystem::path& folder) {
  Check check = {.name = entry.at("name"),
                 .targets = entry.at("targets"),
                 .needs_real_device = entry.at("needs_real_device"),
                 .folder = folder,
                 .obstacle = entry.value("obstacle", ""),
                 .minimum_limits = entry.value("minimum_limits", false),
                 .is_exact = entry.value("is_exact", false),
                 .command = entry.value("command", ""),
                 .success = entry.value("success", ""),
                 .refusal = entry.value("refusal", "")};
  if (entry.contains("peer"))
    check.peer = folder / entry.at("peer").get<std::string>();
  else if (check.command.empty())
    check.bundle = folder / entry.at("bundle").get<std::string>();
  if (entry.contains("checksum")) check.checksum = entry.at("checksum").get<double>();
  return check;
}

Device::Kind kind_of(const std::string& target, const Json& device) {
  if (target == "cpu") return Device::Kind::cpu;
  // The tests' double of the CUDA driver says so in its device's name.
  if (device.at("name").get<std::string>().find("driver double") != std::string::npos)
    return Device::Kind::driver_double;
  return device.at("software") ? Device::Kind::software : Device::Kind::gpu;
}

// The runtime prefers a real device.
void mark_default(std::vector<Device>& devices, const std::string& target) {
  Device* best = nullptr;
  for (Device& device : devices)
    if (device.target == target && (best == nullptr || (device.is_real() && !best->is_real())))
      best = &device;
  if (best != nullptr) best->is_default = true;
}

}  // namespace

std::string Device::label() const {
  return concat(target, " ", select, kind == Kind::software ? " [software]" : "",
                kind == Kind::driver_double ? " [double]" : "");
}

std::vector<Check> read_checks(const std::filesystem::path& folder, const std::vector<std::string>& only,
                               const std::vector<std::string>& skip) {
  std::vector<Check> checks;
  try {
    for (const Json& entry : Json::parse(cli::read_file(folder / "checks.json")))
      checks.push_back(read_check(entry, folder));
  } catch (const std::exception& error) {
    cli::fail("this is not a folder as scripts/pack-hardware-check makes it: ", error.what());
  }
  for (const auto* patterns : {&only, &skip})
    for (const std::string& pattern : *patterns)
      if (std::ranges::none_of(checks, [&](const Check& check) { return matches(check.name, pattern); }))
        throw cli::UsageError(concat("no check matches '", pattern, "'; --list names them"));
  std::erase_if(checks, [&](const Check& check) {
    const auto is_match = [&](const std::string& pattern) { return matches(check.name, pattern); };
    return (!only.empty() && std::ranges::none_of(only, is_match)) || std::ranges::any_of(skip, is_match);
  });
  return checks;
}

std::vector<Device> list_devices(const Json& doctors_report, const cli::DeviceChoice& choice) {
  std::vector<Device> devices;
  std::optional<Device> cpu;
  for (const Json& target : doctors_report.at("targets")) {
    for (const Json& entry : target.at("devices")) {
      if (!entry.contains("name")) continue;
      const Device device = {target.at("target"), entry.at("select"), entry.at("name"),
                             kind_of(target.at("target"), entry)};
      if (device.kind == Device::Kind::cpu)
        cpu = device;
      else
        devices.push_back(device);
    }
  }
  if (cpu) devices.push_back(*cpu);
  for (const cli::TargetChoice& target : choice.targets)
    if (target.name == "cpu" || target.device.empty() || target.device == "all")
      mark_default(devices, target.name);
  return devices;
}

}  // namespace tic::hardware_check
