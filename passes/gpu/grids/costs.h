// What a stretch of code costs the invocation that runs it. Each answer is a word of at most `max_count`.
#pragma once

#include "passes/gpu/grids/trip_counts.h"

namespace tic::passes {

class Costs {
 public:
  // The parameters are those of TripCounts.
  explicit Costs(ir::Builder& builder, TripCounts::Inputs inputs = nullptr, ir::Value* groups = nullptr)
      : b(builder), counts(builder, std::move(inputs), groups) {}

  // An estimate, in simple instructions.
  ir::Value* work(const ir::Region& region);
  // The trips of all loops together, in both arms of each branch. A loop that only data can end has the most,
  // unless it retries an atomic: then it has as many as heavy contention causes.
  ir::Value* trips(const ir::Region& region);
  ir::Value* trips(const ir::Instruction& instruction);

  bool has_counted_retries = false;  // then the trips were no upper bound

 private:
  ir::Value* sum(const ir::Values& costs);
  ir::Value* product(ir::Value* count, ir::Value* cost);

  ir::Builder& b;
  TripCounts counts;
};

// Adds to the plans what it takes to estimate the work of one invocation of each dispatch, by which a host
// can keep its submissions short. Nothing in the IR uses these values, so dead code must not be removed after
// this.
using DispatchWork = std::map<const ir::Instruction*, ir::Value*>;
DispatchWork estimate_dispatches(ir::Module& module);

}  // namespace tic::passes
