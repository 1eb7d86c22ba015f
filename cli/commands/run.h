// `run`: does the steps on a fresh instance on each device.
#pragma once

#include <tic/runtime.hpp>

#include "cli/commands/command_line.h"
#include "cli/live/watch.h"

namespace tic::cli {

// `watch` gave the bundle, and gives it again to a window.
void run_steps(const runtime::Bundle& loaded, const Command& command, Watch& watch);

}  // namespace tic::cli
