// Estimates what one run of a parallel loop's body takes, in simple instructions. Only ratios matter.
#pragma once

#include "passes/cpu/vectorize/lane_shapes.h"

namespace tic::passes {

// For one iteration. `shapes` tell which branches differ from one to the next, and so are hard to predict.
double scalar_cost(const ir::Region& body, const LaneShapes& shapes, const ir::Module& module);

// For `width` iterations together.
double vector_cost(const ir::Region& body, const LaneShapes& shapes, const ir::Module& module, int width,
                   bool is_masked);

// Both costs are for one iteration.
bool beats_scalar(double vector_iteration, double scalar);

}  // namespace tic::passes
