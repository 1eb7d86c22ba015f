// The CPU limit that Linux control groups put on this process, as containers use them.
#pragma once

#include <cstdint>
#include <string>

namespace tic::rt::system {

// In cores, rounded up; UINT32_MAX without a limit. /proc and /sys are looked for under `root`.
uint32_t cpu_quota(const std::string& root = "");

}  // namespace tic::rt::system
