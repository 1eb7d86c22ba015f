// How derivatives enter and leave a differentiated function, and the refusal of those that would be lost.
#pragma once

#include "passes/gradients/activity.h"

namespace tic::passes {

// What was computed before the call, from storage with derivatives, is computed again inside it. Returns
// whether there was any.
bool import_inputs(ir::Function& kernel, ir::Instruction& root, const Activity& activity);

// What the whole module does with the storage that a function may write.
struct Consumers {
  void add(const ir::Function& kernel);

  // The fields whose gradient the program sets, or that some call reads and does not write.
  std::set<StorageKey> seeded;
  // By kernel, the arrays that some call reads and does not write.
  std::map<const ir::Function*, std::set<StorageKey>> arrays;
};

// Keeps the store of the function's result only if that is the loss.
void settle_outputs(ir::Function& kernel, ir::Instruction& root, const Activity& activity,
                    const Consumers& consumers);

// A rule must be linear in the changes, and no derivative may leave its function but through the result.
void check_custom_derivatives(const ir::Function& kernel, const ir::Instruction& root,
                              const Activity& activity);

// Refuses a float that is taken apart into bits and put together again.
void check_bit_casts(const ir::Instruction& root, const Activity& activity);

}  // namespace tic::passes
