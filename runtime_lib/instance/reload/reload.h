// Carries an instance's data over to another bundle, or to other shapes. docs/engines.md gives the rules.
#pragma once

#include "instance/instance.h"

namespace tic::rt {

// Leaves `old` as it is. Data that has no place is a failure, or a warning if `discards`.
std::unique_ptr<Instance> reload(Instance& old, const std::shared_ptr<const Bundle>& bundle, bool discards);

// Gives null if `old` could take the settings where it lies. Otherwise it leaves `old` as it is.
std::unique_ptr<Instance> resize(Instance& old, Settings settings);

}  // namespace tic::rt
