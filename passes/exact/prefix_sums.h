// For each of a number of counts in a field, the sum of those before it.
#pragma once

#include "ir/builder.h"
#include "passes/exact/scratch.h"

namespace tic::passes {

class PrefixSums {
 public:
  // With room for `most` counts.
  PrefixSums(ir::Builder& builder, int64_t most, SumScratch& scratch);

  void set(ir::Value* position, ir::Value* count) const;
  // Serial code, once so many are set. Gives their total.
  ir::Value* scan(ir::Value* number) const;
  ir::Value* before(ir::Value* position) const;

 private:
  ir::Value* at(size_t level, ir::Value* position) const;
  ir::Value* scan_run(size_t level, ir::Value* first, ir::Value* end) const;

  ir::Builder& b;
  std::vector<int> levels;  // fields; each has the totals of the runs in the one before
};

}  // namespace tic::passes
