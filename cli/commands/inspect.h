// `inspect`: lists what a bundle holds.
#pragma once

#include "cli/commands/command_line.h"

namespace tic::cli {

void inspect(const Command& command);

}  // namespace tic::cli
