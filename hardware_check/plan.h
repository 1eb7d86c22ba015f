// What the hardware check runs, and where.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/doctor/child.h"

namespace tic::hardware_check {

using cli::Json;

// One bundle, run one way, or a peer: a workload as a program of its own, to compare speeds with.
struct Check {
  std::string name;  // GROUP/FILE
  std::filesystem::path bundle;
  std::filesystem::path peer;  // empty for a bundle
  std::vector<std::string> targets;
  bool minimum_limits = false;
  std::optional<double> checksum;  // of a workload; any other bundle holds tests
};

struct Device {
  enum class Kind { cpu, gpu, software, driver_double };

  std::string target;
  std::string select;
  std::string name;
  Kind kind = Kind::gpu;

  bool is_real() const { return kind == Kind::cpu || kind == Kind::gpu; }
  // Such as "cuda 0" or "vulkan 1 [software]".
  std::string label() const;
};

// The checks in a packed folder whose names match a pattern in `only`, if it has any, and none in `skip`.
std::vector<Check> read_checks(const std::filesystem::path& folder, const std::vector<std::string>& only,
                               const std::vector<std::string>& skip);

// Every device that the doctor could open, with the CPU last, in its best variant only.
std::vector<Device> list_devices(const Json& doctors_report);

}  // namespace tic::hardware_check
