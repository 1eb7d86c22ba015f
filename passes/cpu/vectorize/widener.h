// Writes the vector form of one run of a parallel loop's body.
#pragma once

#include "ir/builder.h"
#include "passes/cpu/vectorize/lane_shapes.h"

namespace tic::passes {

// What the values that are known on entry, and do not vary, are at the start of a stretch.
using StartValues = std::unordered_map<const ir::Value*, ir::Value*>;
StartValues compute_start_values(ir::Builder& builder, const ir::Region& body, const LaneShapes& shapes,
                                 ir::Value* start);

struct Lanes {
  int width;
  ir::Value* start;             // the index of lane 0 is the sum of these two
  ir::Value* advance;           // 64 bits wide, or null; the shapes hold all the way
  const StartValues* at_start;  // if there is an advance
  ir::Value* mask;              // null for all lanes; never empty
  bool remark;                  // whether to report gathers and scatters
  bool has_outcome;             // the last yield is the same in all lanes, and stays a scalar
};

// Returns the body's yields as vectors.
ir::Values widen_body(ir::Builder& builder, const ir::Region& body, const LaneShapes& shapes, Lanes lanes);

// Fills an empty function, which says its lanes. It takes vectors, and then a mask.
void widen_function(const ir::Function& scalar, ir::Function& form);

// Writes a vector to a new local, from which a loop can read one lane at a time.
ir::Value* spill_lanes(ir::Builder& builder, ir::Value* vector);

}  // namespace tic::passes
