// Atomics in vector code run one lane after another, since lanes may collide.
#pragma once

#include "ir/builder.h"
#include "passes/cpu/vectorize/lane_shapes.h"

namespace tic::passes {

// A mask of more does not fit a word.
inline constexpr int max_atomic_lanes = 32;

// Gives an operand as a vector, or as a scalar if all lanes share it.
using Widened = std::function<ir::Value*(ir::Value*)>;

// A null mask means all lanes. Returns a vector of old values for each atomic.
ir::Values run_atomics(ir::Builder& builder, const std::vector<const ir::Instruction*>& atomics,
                       const Widened& widened, ir::Value* mask, int width);

// Whether the atomic adds one amount to one integer in all lanes, as an append does. It then runs once for
// them all.
bool is_counter_update(const ir::Instruction& atomic, const LaneShapes& shapes);

// Whether a branch's arm is little more than a counter's update and what it is drawn for, or than a scatter,
// or is rare.
bool suits_single_lanes(const ir::Region& arm, const LaneShapes& shapes);
// Runs such an arm as scalar code, for each lane of the mask.
void run_in_single_lanes(ir::Builder& builder, const ir::Region& arm, const LaneShapes& shapes,
                         const Widened& widened, ir::Value* mask);

}  // namespace tic::passes
