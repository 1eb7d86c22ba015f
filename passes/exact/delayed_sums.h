// A parallel loop's float updates of shared places, gathered in wide sums and applied when it has ended.
#pragma once

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/exact/scratch.h"

namespace tic::passes {

class DelayedSums {
 public:
  DelayedSums(const std::vector<ir::Instruction*>& updates, const ir::Module& module, SumScratch& scratch);

  void prepare(ir::Builder& builder) const;
  // Builds the stand-in for one of the updates.
  void gather(ir::Builder& builder, const ir::Instruction& update) const;
  void apply(ir::Builder& builder) const;

 private:
  // A run of scalars in each element of some storage.
  struct Target {
    int64_t scalars() const { return (end - first) / type.bytes(); }
    ir::Sizes sums_shape() const;

    const ir::Instruction* storage;
    ir::Type type, term_type;
    int64_t first, end;  // offsets in the element
    ir::Sizes shape;
    std::vector<int64_t> origin;
    int sums = 0;  // a field
  };

  // Neighbours count, since a CPU's lane adds to them at once.
  static bool touches(const Place& place, const Target& target);

  std::vector<Target> targets;
};

}  // namespace tic::passes
