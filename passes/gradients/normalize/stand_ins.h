// Lets a part of a parallel loop run ahead of the loop itself: what it would write, it writes to a copy.
#pragma once

#include <set>

#include "passes/gradients/analysis/slice.h"
#include "passes/gradients/checkpoints/scratch.h"
#include "passes/gradients/normalize/tree_stand_in.h"

namespace tic::passes {

class StandIns {
 public:
  // For the storage of each write that the slice keeps, and for each of `trees` as a whole.
  StandIns(ir::Builder& builder, Scratch& scratch, const Slice& slice, const std::vector<Touch>& written,
           const std::set<Unit>& trees);

  // Gives the copies the present values.
  void refresh(ir::Builder& builder) const;
  // Null if the place's storage has no copy.
  ir::Value* find(ir::Builder& builder, const Place& place, bool is_structure) const;

 private:
  struct Copy {
    Place example;
    Scratch::Table table;
    std::set<Part> parts;
  };

  static void refresh(ir::Builder& builder, const Copy& copy);

  std::map<StorageKey, Copy> copies;
  std::map<Unit, TreeStandIn> whole_trees;
  std::map<StorageKey, int> fields_in_trees;
};

}  // namespace tic::passes
