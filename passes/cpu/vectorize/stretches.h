// Splits a loop's range as it runs, into interiors where speculated lane shapes hold, and borders between
// them.
#pragma once

#include "ir/builder.h"
#include "passes/cpu/vectorize/lane_shapes.h"

namespace tic::passes {

// Both count indices from the first on.
struct Stretch {
  ir::Value* safe;    // for which every assumption holds; may be 0
  ir::Value* length;  // the same, or else about how long it takes until they hold; never 0
};

// Of the `left` indices from `first` on. Where an interior cannot have `least` indices, all is border.
Stretch find_stretch(ir::Builder& builder, const ir::Region& body, const LaneShapes& shapes, ir::Value* first,
                     ir::Value* left, int least);

}  // namespace tic::passes
