// Inlines the calls of one function, callees first so that each is simplified once. Refuses recursion.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

class Inliner {
 public:
  explicit Inliner(ir::Module& module)
      : module(module), state(module.functions.size()), sizes(state.size()) {}

  // Nothing calls a root, so its references are resolved too.
  void flatten(ir::Function& function, bool is_root = true);

 private:
  enum class State : uint8_t { unseen, open, done };

  ir::Function* callee_of(const ir::Instruction& instruction) const;
  bool has_known_callee(const ir::Function& function) const;
  bool inline_known_callees(ir::Function& function);

  ir::Module& module;
  std::vector<State> state;
  std::vector<size_t> sizes;
  size_t copied = 0;
  ir::Location last_call;
};

}  // namespace tic::passes
