// Where the derivative of each place is kept.
#pragma once

#include "passes/gradients/analysis/activity.h"
#include "passes/gradients/checkpoints/scratch.h"

namespace tic::passes {

// Sets these parts of every element to zero, in a table like the example's storage, and returns the table.
Scratch::Table zeroed(ir::Builder& builder, Scratch::Table table, const Place& example,
                      const std::set<Part>& parts);

class Shadows {
 public:
  // Builds the zeroed shadows of the outer locals, of the arrays that have no pair, and of the tables that
  // last for one launch. The gradient of the function's result, if that is still stored, starts at 1.
  Shadows(ir::Builder& builder, const ir::Instruction& root, const Activity& activity,
          const ArrayPairs& pairs, Scratch& scratch);

  // Builds a zeroed shadow for the copy of a local, if it needs one.
  void add_local(ir::Builder& builder, const ir::Value* original, const ir::Value* copy);
  ir::Value* place_for(ir::Builder& builder, const ir::Instruction& access, const Current& current) const;
  void deactivate(ir::Builder& builder, const ir::Instruction& deactivation, const Current& current) const;

 private:
  Companion kind;
  const ArrayPairs& pairs;
  std::map<StorageKey, std::set<Part>> parts;
  std::map<const ir::Value*, ir::Value*> locals;
  std::map<int64_t, Scratch::Table> arrays;
};

}  // namespace tic::passes
