// The code of a group, outside its inner loops.
#pragma once

#include "ir/views.h"

namespace tic::passes {

// Whether it is a branch or a serial loop around an inner loop. All invocations take the same way through it.
inline bool steers_group(const ir::Instruction& instruction) {
  return std::ranges::any_of(
      instruction.regions, [](const ir::Region& inner) { return contains_op(inner, ir::Op::parallel_for); });
}

inline std::vector<ir::Instruction*> loops_over_groups(const ir::Function& function) {
  std::vector<ir::Instruction*> loops;
  for (const ir::Instruction* mark : find_all(function.body, ir::Op::in_groups))
    loops.push_back(mark->enclosing(ir::Op::parallel_for));
  return loops;
}

}  // namespace tic::passes
