// A long parallel loop as a series of shorter ones, in the order of its indices, so that what each iteration
// leaves for a later loop takes little memory and stays in a cache.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// Otherwise a GPU's host would have to wait for them, to count the slices.
bool host_knows_bounds(const ir::Instruction& loop);

// Row by row, from 0.
ir::Value* position_in(ir::Builder& builder, const ir::Values& indices, const ir::Values& lows,
                       const ir::Values& extents);

class Slices {
 public:
  Slices(ir::Builder& builder, const ir::Instruction& loop, int64_t limit);

  bool is_whole() const { return steps[0] == nullptr; }
  // Builds `slice`, which maps a state to the next, inside the loops over the slices.
  using Step = std::function<ir::Values(const ir::Values&)>;
  ir::Values run(const ir::Values& state, const Step& slice, size_t axis = 0);

  // These are of the slice that is being built.
  ir::Value* position_of(const ir::Values& indices) const { return position_in(b, indices, lows, lengths); }
  ir::Value* count() const;
  ir::Values lows, highs;

  int64_t most;  // iterations in any

 private:
  ir::Builder& b;
  const ir::Instruction& loop;
  ir::Values extents, lengths;
  ir::Values steps;  // from one slice to the next; null for an axis that is not cut
};

}  // namespace tic::passes
