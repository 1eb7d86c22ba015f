// Fields in which a loop keeps its sums. Loops never run at once, so each may use those of the others.
#pragma once

#include <set>

#include "ir/ir.h"

namespace tic::passes {

int add_scratch(ir::Module& module, ir::FieldRole role, const ir::Sizes& shape, int64_t element_bytes,
                ir::Location location);

class SumScratch {
 public:
  explicit SumScratch(ir::Module& module) : module(module) {}

  void start_kernel();
  void start_loop() { taken.clear(); }
  // One that this loop does not have yet.
  int take(const ir::Sizes& shape, int64_t element_bytes, ir::Location location);

 private:
  ir::Module& module;
  std::vector<int> fields;
  std::set<int> taken;
};

}  // namespace tic::passes
