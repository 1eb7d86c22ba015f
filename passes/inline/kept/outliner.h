// Moves a function's long runs of arithmetic into helpers, so that its copies share them. Its accesses and
// other effects stay, since the analyses of a kernel must see those.
#pragma once

#include <span>
#include <unordered_map>

#include "ir/builder.h"

namespace tic::passes {

class Outliner {
 public:
  explicit Outliner(ir::Module& module) : module(module) {}

  void run(ir::Function& function);

 private:
  void outline_in(ir::Function& function, ir::Region& region);
  // Null if the code is too short for a call to pay.
  ir::Instruction* call_for(ir::Function& function, std::span<ir::Instruction* const> code);

  ir::Module& module;
  std::unordered_map<std::string, int> helpers;  // by their text
  std::unordered_map<const ir::Value*, int> uses;
};

}  // namespace tic::passes
