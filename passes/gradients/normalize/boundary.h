// How derivatives enter and leave a differentiated function, and the refusal of those that would be lost.
#pragma once

#include "passes/gradients/analysis/activity.h"

namespace tic::passes {

// What was computed before the call, from storage with derivatives, is computed again inside it. Returns
// whether there was any.
bool import_inputs(ir::Function& kernel, ir::Instruction& root, const Activity& activity);

// What a kernel does with the storage that a function may write.
struct Consumers {
  explicit Consumers(const ir::Function& kernel);

  // The fields whose gradient it sets, or that one of its calls reads and does not write.
  std::set<StorageKey> seeded;
  // The arrays that one of its calls reads and does not write.
  std::set<StorageKey> arrays;
};

// Keeps the store of the function's result only if that is the loss. `own` is of the call's kernel, and
// `seeded` joins those of all kernels.
void settle_outputs(ir::Instruction& root, const Activity& activity, const Consumers& own,
                    const std::set<StorageKey>& seeded);

}  // namespace tic::passes
