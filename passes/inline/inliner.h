// Inlines the calls of one function, callees first so that each is simplified once. Refuses recursion.
#pragma once

#include <map>

#include "ir/rewriter.h"

namespace tic::passes {

class KeptCalls;

// Refuses the call if inlining it gives a function so many instructions that it is too large.
void limit_inlined_size(const ir::Function& caller, const ir::Instruction& call, size_t instructions);

class Inliner {
 public:
  // Without `kept`, every call is inlined where it stands.
  explicit Inliner(ir::Module& module, KeptCalls* kept = nullptr) : module(module), kept(kept) {}

  // Nothing inlines a root as it is, so its references are resolved too.
  void flatten(ir::Function& function, bool is_root = true);
  // `size` is that of the caller so far.
  void inline_call(ir::Rewriter& rewriter, ir::Instruction& call, const ir::Function& callee, size_t& size);

 private:
  enum class State : uint8_t { unseen, open, done };

  ir::Function* callee_of(const ir::Instruction& instruction) const;
  bool has_known_callee(const ir::Function& function) const;
  bool inline_known_callees(ir::Function& function);
  void prepare_callee(ir::Function& callee);
  [[noreturn]] void refuse_recursion(ir::Location call, const ir::Function& callee) const;

  ir::Module& module;
  KeptCalls* kept;
  std::map<int, State> state;
  std::vector<std::pair<ir::Location, const ir::Function*>> open_calls;
  size_t copied = 0;
  ir::Location last_call;
};

}  // namespace tic::passes
