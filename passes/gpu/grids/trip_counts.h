// How often a serial loop may run, as far as its counters tell.
#pragma once

#include "ir/clone.h"
#include "passes/analysis/ranges.h"

namespace tic::passes {

// Counts and costs stop at this, so that two of them can be added in a word.
inline constexpr int64_t max_count = 1 << 30;

// Builds an op on two words, unless both are constants.
ir::Value* compute(ir::Builder& builder, ir::Op op, ir::Value* a, ir::Value* b);

class TripCounts {
 public:
  // Gives the builder's stand-in for a value, or null if the builder cannot have it.
  using Inputs = std::function<ir::Value*(ir::Value*)>;

  // Without inputs nothing is built, and every count is a constant. `groups` bounds `group_id`.
  explicit TripCounts(ir::Builder& builder, Inputs inputs = nullptr, ir::Value* groups = nullptr)
      : b(builder), inputs(std::move(inputs)), groups(groups), cloner(builder) {}

  // The most times that the loop's body is entered, or null if only the data can tell.
  ir::Value* most_entries(const ir::Instruction& loop);

 private:
  ir::Value* entries_until(const ir::Instruction& loop, const Comparison& leaves);
  ir::Value* entries_to_close(const ir::Instruction& loop, const Comparison& leaves);
  std::vector<Affine> bounds_of(ir::Value* value, bool upper);
  ir::Value* highest(const Affine& sum);
  ir::Value* evaluate(const Affine& sum);
  ir::Value* least(ir::Value* one, ir::Value* other);
  bool is_known(ir::Value* value, int depth);
  ir::Value* build(ir::Value* known);

  ir::Builder& b;
  Inputs inputs;
  ir::Value* groups;
  ir::Cloner cloner;
  Ranges ranges;
  std::map<const ir::Instruction*, ir::Value*> counted;
  int steps_left = 0;
};

}  // namespace tic::passes
