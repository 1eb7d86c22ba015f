// Versions of a kept function that take numbers in place of references, so that calls with different
// variables can share one. A version names the fields that it is given itself, and has copies of its caller's
// small locals.
#pragma once

#include <unordered_map>

#include "ir/rewriter.h"
#include "passes/inline/kept/reaches.h"
#include "passes/inline/kept/share_calls.h"

namespace tic::passes {

class Versions {
 public:
  // Simplifies a new version.
  using Finish = std::function<void(ir::Function&)>;

  explicit Versions(ir::Module& module) : module(module) {}

  // Makes the chosen calls call versions. `is_chosen` must accept the calls of finished ones.
  void specialize(ir::Function& kernel, const CallTest& is_chosen, const Finish& finish);

 private:
  struct Version {
    int id;
    std::vector<bool> takes;  // whether it uses each value that it was made for
  };
  // Of the kernel, in one round.
  struct Survey {
    std::set<const ir::Value*> escaping;
    std::map<int64_t, ir::Values> agreed;  // by callee: each operand, or null where the calls differ
  };

  Survey survey(const ir::Function& kernel, const CallTest& is_chosen);
  bool may_copy(const ir::Instruction& call, size_t position, const Survey& kernel);
  bool bind_places(ir::Rewriter& b, ir::Instruction& call, const Survey& kernel, const Finish& finish);
  bool copy_locals(ir::Rewriter& b, ir::Instruction& call, const Survey& kernel, const Finish& finish);
  // The module's last function holds what comes before the callee's code, and yields the callee's arguments.
  // Replaces the call by one of that version, and gives the results that `more_yields` adds.
  ir::Values call_draft(ir::Rewriter& b, ir::Instruction& call, const ir::Values& passed,
                        const Finish& finish, const std::function<ir::Values(ir::Builder&)>& more_yields);

  ir::Module& module;
  Reaches reaches;
  std::unordered_map<std::string, Version> known;  // by callee, and the text of what comes before its code
  std::map<std::string, int> with_constants;       // how many, by name
};

}  // namespace tic::passes
