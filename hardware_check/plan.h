// What the hardware check runs, and where.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/command_line.h"
#include "cli/commands/doctor/child.h"

namespace tic::hardware_check {

using cli::Json;

// One of three things: a bundle, run one way; a peer, which is a workload as a program of its own, to compare
// speeds with; or a shell command that runs a test program.
struct Check {
  std::string name;  // GROUP/FILE
  std::vector<std::string> targets;
  bool needs_real_device = false;
  std::filesystem::path folder;  // of the unpacked check
  std::string obstacle;          // why a peer could not be built, if so

  std::filesystem::path bundle;
  bool minimum_limits = false;
  std::filesystem::path peer;
  std::optional<double> checksum;  // of a workload; any other bundle holds tests
  bool is_exact = false;           // the checksum allows no rounding

  std::string command;
  std::string success;  // what it prints if it passes,
  std::string refusal;  // and if it cannot use the device
};

struct Device {
  enum class Kind { cpu, gpu, software, driver_double };

  std::string target;
  std::string select;
  std::string name;
  Kind kind = Kind::gpu;
  bool is_default = false;  // the one that a program gets if it names only the target

  bool is_real() const { return kind == Kind::cpu || kind == Kind::gpu; }
  // Such as "cuda 0" or "vulkan 1 [software]".
  std::string label() const;
};

// The checks in a packed folder whose names match a pattern in `only`, if it has any, and none in `skip`.
std::vector<Check> read_checks(const std::filesystem::path& folder, const std::vector<std::string>& only,
                               const std::vector<std::string>& skip);

// Every device that the doctor could open, with the CPU last, in its best variant only.
std::vector<Device> list_devices(const Json& doctors_report, const cli::DeviceChoice& choice);

}  // namespace tic::hardware_check
