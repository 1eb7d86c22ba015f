// The products that become part of a multiply-add. A driver may not fuse them itself, since the decoration
// that keeps it from reordering sums forbids that too.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "ir/ir.h"

namespace tic::codegen {

class FusedProducts {
 public:
  explicit FusedProducts(const ir::Function& task);

  // Null unless the instruction is a sum or a difference that takes one in.
  const ir::Instruction* product_in(const ir::Instruction& sum) const;
  bool is_absorbed(const ir::Instruction& product) const { return absorbed.contains(&product); }

 private:
  std::unordered_map<const ir::Instruction*, const ir::Instruction*> by_sum;
  std::unordered_set<const ir::Instruction*> absorbed;
};

}  // namespace tic::codegen
