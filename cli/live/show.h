// `run --show`: repeats the frame's steps in a window, and reloads the bundle when its files are saved.
#pragma once

#include "cli/commands/steps.h"
#include "cli/live/watch.h"

namespace tic::cli {

// Fails unless the bundle has that field, and it can be a picture.
const TicField& shown_field(const runtime::Bundle& bundle, const std::string& name);

void show(const runtime::Bundle& bundle, const Command& command, Watch& watch, Actions actions,
          RunState& state);

}  // namespace tic::cli
