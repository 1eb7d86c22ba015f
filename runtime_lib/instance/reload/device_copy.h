// Carries a dense field from one instance to another without a trip through the host.
#pragma once

#include "instance/instance.h"

namespace tic::rt {

// Copies `box` of `from` to `first` in `to`, whose elements have the same bytes. Gives false, having done
// nothing, unless both lie in long enough rows.
bool copy_on_device(Instance& old, const TicField& from, const Box& box, Instance& next, const TicField& to,
                    const Coordinates& first);

}  // namespace tic::rt
