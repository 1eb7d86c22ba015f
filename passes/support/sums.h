// A float that takes one small term after another drifts, and in the end stops growing. Kahan's method
// carries what each addition rounded off into the next.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

struct CompensatedSum {
  ir::Value *total, *excess;  // the excess starts at +0
};

CompensatedSum add_compensated(ir::Builder& builder, CompensatedSum sum, ir::Value* term);

// Whether a parallel loop has a float sum that must not drift. Under --fast-math none is.
bool has_compensated_sum(const ir::Instruction& loop);

// The state of a serial loop that takes in any number of shares of a parallel loop's reductions.
class RunningTotals {
 public:
  RunningTotals(ir::Builder& builder, const ir::Instruction& loop) : b(builder), loop(loop) {}

  ir::Values start() const;
  ir::Values add(ir::Values state, const ir::Values& shares) const;
  ir::Values totals(ir::Values state) const;

 private:
  ir::Builder& b;
  const ir::Instruction& loop;
};

}  // namespace tic::passes
