#include <unordered_set>

#include "ir/rewriter.h"
#include "passes/analysis/bounds.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;

bool drop_proven_checks(Function& function) {
  if (function.module.options.checks_bounds == 0) return false;
  Bounds bounds(function);
  std::unordered_set<const Instruction*> proven;
  walk(function.body, [&](const Instruction& each) {
    if (is_index_check(each) && bounds.of_check(each).empty()) proven.insert(&each);
  });
  return !proven.empty() &&
         expand_each(function, [&](Rewriter&, const Instruction& each) { return proven.contains(&each); });
}

}  // namespace tic::passes
