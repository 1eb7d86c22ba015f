// Turns --target and its companions into open devices.
#pragma once

#include <ostream>
#include <string>
#include <tic/runtime.hpp>
#include <vector>

#include "cli/commands/command_line.h"

namespace tic::cli {

// `which` is a CPU variant, or a GPU's index or part of its name. If it is empty, the runtime chooses.
runtime::Result<runtime::Device> open_device(const std::string& target, const std::string& which,
                                             const DeviceChoice& choice);

// What was asked for by name must be there. What `all` asks for in vain is listed on `notes`, with the
// reason. Never gives an empty list.
std::vector<runtime::Device> open_devices(const runtime::Bundle& bundle, const DeviceChoice& choice,
                                          std::ostream& notes);

// Fails on a driver that takes work and does none. It needs no kernel, so only copies are tried.
void require_working_copies(const runtime::Device& device);

// Such as "cpu (avx2, 8 threads)".
std::string describe(const runtime::Device& device);

}  // namespace tic::cli
