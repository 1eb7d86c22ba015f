// Reads the words of the options that say what to build for and where to run. Faults are usage errors.
#pragma once

#include <string>
#include <vector>

#include "cli/commands/command_line.h"

namespace tic::cli {

using Words = std::vector<std::string>;

uint64_t parse_count(const char* option, const std::string& text, uint64_t lowest, uint64_t highest);

// Each reads the words of one option into `command`, whose verb must be set. Targets come first.
void read_targets(const Words& words, Command& command);
void read_device_selections(const Words& words, Command& command);
void read_capabilities(const Words& words, bool enable, Command& command);
void read_binding_sets(const Words& words, Command& command);
void read_cuda_architectures(const Words& words, Command& command);

}  // namespace tic::cli
