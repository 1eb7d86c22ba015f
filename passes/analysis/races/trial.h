// Runs the arithmetic behind a parallel loop's indices and conditions, for chosen iterations. What only a
// launch can tell stays a symbol, so two equal results are equal whatever it turns out to be.
#pragma once

#include "passes/analysis/races/sharing.h"

namespace tic::passes {

using Numbers = std::vector<int64_t>;

// An iteration comes to an occasion.
struct TrialRun {
  Numbers iteration;
  Numbers scalar;                // equal for two visits to one storage only if they name the same scalar
  Numbers element;               // its indices, if those are plain numbers
  std::vector<Numbers> assumed;  // sorted; conditions that are the same for all iterations, but not known
  bool hangs_on_data = false;
};

// Of an argument of a serial loop, or an index of a parallel one.
ir::Value* first_value_of(const ir::Value* argument);

class Trial {
 public:
  // `counts` gives some values from outside the loop a number.
  Trial(const Sharing& sharing, const ir::Module& module, std::map<const ir::Value*, int64_t> counts,
        int& budget);

  // In the first trip of each loop around the parallel one. False if the code does not get there.
  bool reaches_loop();
  std::optional<int64_t> number(ir::Value* value);

  // Empty if an index cannot be followed. Those out of bounds are left out.
  std::vector<TrialRun> visits(const Shared& access, const std::vector<Numbers>& iterations);

  bool has_overrun = false;  // some visit was past the end of its storage

 private:
  struct Known {
    Affine form;
    bool moves = false;  // from iteration to iteration, or from trip to trip
  };
  using Result = std::optional<Known>;
  struct Search;

  Result evaluate(ir::Value* value);
  Result compute(ir::Value* value);
  Result compute_pure(ir::Value* value, const ir::Instruction& source);
  Result symbol_for(ir::Value* value);
  void bind(const ir::Values& values, const std::vector<Result>& to);

  // These return false if the condition rules the visit out.
  bool require(ir::Value* condition, bool truth, TrialRun& visit);
  bool pass_exits(const ir::Region& region, const ir::Instruction* until, TrialRun& visit);
  bool copies_elsewhere(const ir::Instruction& load, const Place& to, TrialRun& visit);
  void descend(Search& search, size_t level, TrialRun visit);
  void descend_into_group(Search& search, size_t level, TrialRun visit);
  void arrive(Search& search, TrialRun visit);
  std::optional<int64_t> extent_of(const Place& place, size_t axis) const;

  const Sharing& sharing;
  const ir::Module& module;
  const ir::Region& body;
  std::map<const ir::Value*, int64_t> counts;
  int& budget;
  int depth = 0;
  std::unordered_map<const ir::Value*, Result> outside, bound, inside;
  ir::Values steady_loads;
};

}  // namespace tic::passes
