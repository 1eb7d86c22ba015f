// Passes a field of one instance to a kernel of another, in place.
#pragma once

#include "instance/instance.h"

namespace tic::rt {

// The array that `argument`, a field, stands for. A failure's message follows the argument's name.
TicArgument as_buffer_array(const TicArgument& argument, const Parameter& parameter, const Instance& callee);

}  // namespace tic::rt
