// Finds parallel loops whose time goes into chains of arithmetic in an inner loop. One vector of them leaves
// most of a core idle, and lanes that have finished wait for the rest.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// The most iterations that run together, in all their vectors.
inline constexpr int max_lanes_in_flight = 64;

struct InnerLoops {
  bool are_arithmetic = false;  // there are some, and none has an access that differs by lane
  bool diverge = false;
  size_t length = 0;          // in instructions that differ by lane, of the longest
  size_t outer_accesses = 0;  // that differ by lane
};

// The lanes run along the body's last axis.
InnerLoops study_inner_loops(const ir::Region& body);

}  // namespace tic::passes
