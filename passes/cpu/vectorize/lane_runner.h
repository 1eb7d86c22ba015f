// Builds the loop that takes a parallel loop's iterations, a stretch at a time, to the copies of its body.
#pragma once

#include "ir/builder.h"
#include "passes/cpu/vectorize/lane_plan.h"

namespace tic::passes {

// What the vector copies are made from.
struct VectorBody {
  const ir::Region& code;
  bool is_trusting;
  LaneShapes general, speculated;
};

// Both give the loop's results.
ir::Values run_in_lanes(ir::Builder& builder, const ir::Instruction& loop, const VectorBody& body,
                        const LanePlan& plan);
// `body` stands in for the loop's own.
ir::Values run_one_by_one(ir::Builder& builder, const ir::Instruction& loop, const ir::Region& body,
                          bool is_trusting);

}  // namespace tic::passes
