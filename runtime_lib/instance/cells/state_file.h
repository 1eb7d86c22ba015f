// Saved instances. docs/bundles.md gives the format.
#pragma once

#include "instance/instance.h"

namespace tic::rt {

void save_state(Instance& instance, const char* path);
// Gives the instance's successor, if the state's settings need other shapes.
std::unique_ptr<Instance> load_state(Instance& instance, const char* path);

}  // namespace tic::rt
