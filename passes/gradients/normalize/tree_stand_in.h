// A copy of a layout tree, or of the part that some code uses, whose cells and lists that code may change.
#pragma once

#include "passes/gradients/building.h"

namespace tic::passes {

class TreeStandIn {
 public:
  explicit TreeStandIn(ir::Module& module) : module(module) {}

  // A field of the tree, or one that names a node.
  void add(int field);
  int copy_of(int field) const { return fields.at(field); }
  // Gives the copy the present cells, lists and values.
  void refresh(ir::Builder& builder) const;

 private:
  int add_node(int node);

  ir::Module& module;
  std::map<int, int> nodes, fields;  // from the original to its copy; a parent comes before its children
};

}  // namespace tic::passes
