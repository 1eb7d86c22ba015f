// The serial loops in a parallel one whose trips other invocations could make, ahead of the iteration.
#pragma once

#include "passes/analysis/induction.h"
#include "passes/gpu/plans/plan_analysis.h"

namespace tic::passes {

// With fewer trips, another dispatch would cost more than it saves.
inline constexpr int64_t min_split_trips = 1024;

// A counted loop that reads, checks, and carries only counters and totals.
struct InnerReduction {
  ir::Instruction* loop;
  Limit limit;                                   // the host can compute its start and its bound
  std::vector<std::optional<ir::Op>> combiners;  // for each carried value; a counter has none
  bool rows_read_alike = false;                  // in a trip, all iterations seem to read the same places
};

// In program order. What comes before each has no other loop, and reads nothing that it writes.
std::vector<InnerReduction> find_inner_reductions(const ir::Instruction& parallel,
                                                  const PlanAnalysis& analysis);

}  // namespace tic::passes
