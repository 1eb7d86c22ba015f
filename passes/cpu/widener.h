// Writes the vector form of one run of a parallel loop's body.
#pragma once

#include "ir/builder.h"
#include "passes/cpu/lane_shapes.h"

namespace tic::passes {

struct Lanes {
  int width;
  ir::Value* start;    // the index of lane 0 is the sum of these two
  ir::Value* advance;  // 64 bits wide, or null; the shapes hold all the way
  ir::Value* mask;     // null for all lanes; never empty
  bool remark;         // whether to report gathers and scatters
};

// Returns the body's yields as vectors.
ir::Values widen_body(ir::Builder& builder, const ir::Region& body, const LaneShapes& shapes, Lanes lanes);

// Writes a vector to a new local, from which a loop can read one lane at a time.
ir::Value* spill_lanes(ir::Builder& builder, ir::Value* vector);

}  // namespace tic::passes
