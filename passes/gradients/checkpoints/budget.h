// How the checkpoint storage of one `differentiate` is shared out. What follows from constants and settings
// is allocated with the instance, and never depends on a launch. The rest is sized before each launch.
#pragma once

#include <deque>

#include "ir/ir.h"

namespace tic::passes {

// Copies of some storage.
struct Room {
  ir::Size bytes = 0;       // of one copy
  std::vector<int> fields;  // their first axis is the slot
  ir::Size copies = 1;      // set by the budget
};

struct Claim {
  static constexpr int64_t most_slots = 190;

  bool is_for_loop = false;  // otherwise it has one slot
  std::optional<ir::Size> trips;
  Room lasting, per_launch;
  // For the loop's Schedule, set by the budget. A short loop has copies only for the slots that it reaches.
  ir::Size slots = 1, stride_bits = 0;
};

// Entries of the undo log.
struct LogClaim {
  int64_t entry_bytes = 0;  // 0 if there is no log
  std::optional<ir::Size> at_most = 0;
  ir::Size unconditional = 0;  // the part of that bound for writes under no condition
  ir::Size entries = 0;        // set by the budget
};

// Returns whether a launch's arrays fit, without which the claims get nothing for them. Refuses a stated
// budget that is too small for any launch, and remarks on what was taken.
ir::Size share_out_budget(ir::Module& module, ir::Location location, std::deque<Claim>& claims,
                          LogClaim& log);

// What a message advises when the storage runs out.
std::string budget_remedy(const ir::Module& module);

}  // namespace tic::passes
