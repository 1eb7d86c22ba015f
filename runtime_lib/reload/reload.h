// Carries an instance's data over to another bundle. docs/engines.md gives the rules.
#pragma once

#include "instance.h"

namespace tic::rt {

// Leaves `old` as it is. Data that has no place is a failure, or a warning if `discards`.
std::unique_ptr<Instance> reload(Instance& old, std::shared_ptr<const Bundle> bundle, bool discards);

}  // namespace tic::rt
