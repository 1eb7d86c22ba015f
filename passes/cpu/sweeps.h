// Finds parallel loops that follow each other over the same rows, and whose iterations stay near their own.
#pragma once

#include <span>

#include "ir/ir.h"

namespace tic::passes {

struct Sweeps {
  std::vector<ir::Instruction*> code;  // the loops, and pure instructions between them
  int loops = 0;
  int64_t first_row = INT64_MAX, end_row = INT64_MIN;
  int64_t reach = 1;      // how many rows away an iteration may read what a loop writes
  int64_t row_bytes = 0;  // of all that the loops touch
};

// Whether the instruction could be one of the loops, judged alone.
bool may_be_sweep(const ir::Instruction& instruction);

// `code` holds only such loops and pure instructions.
std::optional<Sweeps> as_sweeps(std::span<ir::Instruction* const> code, const ir::Module& module);

}  // namespace tic::passes
