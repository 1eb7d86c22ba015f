// Copies of whole layout trees, pools and tables included, for `save_tree` and `load_tree`.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// Of one copy, before pools are allocated.
ir::Size tree_bytes(const ir::Module& module, int root);

// Says how many copies the set of a `save_tree` or `load_tree` has at least. Its `copies` names that Size in
// Module::sizes.
void set_copy_count(ir::Module& module, ir::Instruction& copy, const ir::Size& count);

class TreeCopies {
 public:
  // Makes the fields for all of the module's copies, once pools are allocated.
  explicit TreeCopies(ir::Module& module);
  void lower(ir::Builder& builder, const ir::Instruction& copy) const;

 private:
  // By root and set: each field that holds some of the tree, and the field of its copies.
  std::map<std::pair<int, int64_t>, std::map<int, int>> sets;
};

}  // namespace tic::passes
