// Lets a part of a parallel loop run ahead of the loop itself: what it would write, it writes to a copy.
#pragma once

#include <set>

#include "passes/gradients/scratch.h"
#include "passes/gradients/slice.h"

namespace tic::passes {

class StandIns {
 public:
  // For the storage of each write that the slice keeps. None may change a tree's structure.
  StandIns(ir::Builder& builder, Scratch& scratch, const Slice& slice, const std::vector<Touch>& written);

  // Gives the copies the present values.
  void refresh(ir::Builder& builder) const;
  // Null if the place's storage has no copy.
  ir::Value* find(ir::Builder& builder, const Place& place) const;

 private:
  struct Copy {
    Place example;
    Scratch::Table table;
    std::set<Part> parts;
  };

  static void refresh(ir::Builder& builder, const Copy& copy);

  std::map<StorageKey, Copy> copies;
};

}  // namespace tic::passes
