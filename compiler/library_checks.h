// The library fails a launch for a loop's bound that does not fit, and for an item that a full list drops.
// The user's line and the field are known only after inlining, so the messages are finished here.
#pragma once

#include "compiler/program.h"

namespace tic::compiler {

// Turns each `check_room` into a `check`, and gives each of the library's failures the line of its call.
bool lower_library_checks(Program& program);

}  // namespace tic::compiler
