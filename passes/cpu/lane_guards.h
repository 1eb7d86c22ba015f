// The run-time test that lets a vector use speculated lane shapes.
#pragma once

#include "ir/builder.h"
#include "passes/cpu/lane_shapes.h"

namespace tic::passes {

// Of the `left` indices from `first` on, how many run as whole vectors in which every assumption of `shapes`
// holds. It may say fewer, but never 0 if the first vector qualifies.
ir::Value* count_safe_indices(ir::Builder& builder, const ir::Region& body, const LaneShapes& shapes,
                              ir::Value* first, ir::Value* left, int width);

}  // namespace tic::passes
