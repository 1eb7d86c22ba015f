// Runs one of the programs of bench/peers/cuda.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "bench/time_workload.h"

namespace tic::hardware_check {

struct PeerResult {
  std::optional<bench::Timing> timing;
  std::string refusal;  // why the program cannot use the device, if there is no timing
};

// Fails if the program does. The program does not outlive this process.
PeerResult time_peer(const std::filesystem::path& program, const std::string& device, double time_limit_ms);

}  // namespace tic::hardware_check
