// Finds parallel loops that follow each other over the same rows, and whose iterations stay near their own.
#pragma once

#include <span>

#include "ir/ir.h"

namespace tic::passes {

// What is said of sweeps holds if their rows are nearer to zero than this, so that none of their sums wraps.
inline constexpr int64_t max_row = 1 << 30;

struct Sweeps {
  std::vector<ir::Instruction*> code;  // the loops, and pure instructions between them
  std::vector<const ir::Instruction*> loops;
  int64_t reach = 1;       // how many rows away an iteration may read what a loop writes
  ir::Size row_bytes = 0;  // of all that the loops touch
  ir::Size most_rows = 0;  // of the fields that they write
};

// Whether the instruction could be one of the loops, judged alone.
bool may_be_sweep(const ir::Instruction& instruction);

// `code` holds only such loops and pure instructions.
std::optional<Sweeps> as_sweeps(std::span<ir::Instruction* const> code, const ir::Module& module);

}  // namespace tic::passes
