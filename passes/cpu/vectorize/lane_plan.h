// Decides how a parallel loop of one axis runs: in which copies of its body, and with how many lanes in each.
#pragma once

#include "passes/analysis/congruences.h"
#include "passes/cpu/vectorize/lane_shapes.h"

namespace tic::passes {

// The fast copy has no mask, and speculated shapes. It takes the interior of a row. What is left goes to the
// masked copy, or runs one by one.
struct LanePlan {
  int register_lanes = 1;                // more than the processor's words, if all data is narrower
  int fast_lanes = 0, masked_lanes = 0;  // 0 if there is no such copy
  bool masked_copy_speculates = false;   // it then takes no borders
  int max_scalar_run = 0;                // so few iterations are quicker one by one than in the masked copy
  // Running an iteration twice does no harm, so the fast copy's last vector may overlap the one before.
  bool may_overlap = false;
  // The fast copy takes every other vector, and then those between.
  bool alternates = false;
  bool leaves_rest = true;  // otherwise the range is whole vectors of the fast copy
  double cost = 0;          // of an iteration
};

// Of one iteration.
int64_t local_bytes(const ir::Region& body);

// `body` stands in for the loop's own, whose number of iterations is `extent`.
LanePlan plan_lanes(const ir::Instruction& loop, Congruence extent, const ir::Region& body,
                    const LaneShapes& general, const LaneShapes& speculated, const ir::Module& module);

}  // namespace tic::passes
