// Calls of long functions that are called often. They stay calls while the helpers are inlined, and a kernel
// then gets one copy of the function for each parallel loop.
#pragma once

#include "passes/inline/inliner.h"
#include "passes/inline/kept/outliner.h"
#include "passes/inline/kept/versions.h"

namespace tic::passes {

class KeptCalls {
 public:
  // Before anything is inlined.
  explicit KeptCalls(ir::Module& module);

  // Decides about a helper whose own calls have been dealt with.
  void consider(ir::Function& helper);
  bool has(const ir::Function& helper) const { return heights.contains(helper.id); }
  // Inlines those of a kernel's calls that no other of them may lead to. Returns whether anything changed.
  bool expand(ir::Function& kernel, Inliner& inliner);

 private:
  bool is_worth_keeping(const ir::Function& helper) const;
  int height_of_calls(const ir::Function& function) const;
  const ir::Function& outlined(const ir::Function& version);

  ir::Module& module;
  std::vector<double> copies;  // of each function, if all were inlined
  std::map<int, int> heights;  // of the kept functions, from 1: the longest chain of kept calls
  std::map<int, int> outlines;
  std::map<int, int> expansions;  // by kernel
  Versions versions{module};
  Outliner outliner{module};
};

}  // namespace tic::passes
