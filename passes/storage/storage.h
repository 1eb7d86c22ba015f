// Passes that decide where everything lies in memory.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Further locals of a GPU's invocation lie in a buffer. CUDA reserves this much for each of some 200,000
// threads, and Mesa's compiler is slow beyond it.
constexpr int64_t max_private_bytes = 4096;

// Joins the constant tables that kernels index at run time into one, which is the initial content of a field.
// A table inside a shader would be copied for every invocation. Runs before storage is assigned.
bool move_tables_to_buffer(ir::Module& module);
TIC_PASS(move_tables_to_buffer, .needs = inlined, .before = placed);

// Picks a layout for the fields that have none, and gives every field its buffer, offset and strides.
bool assign_storage(ir::Module& module);
TIC_PASS(assign_storage, .needs = dense | logged, .gives = placed);

// Turns places into offsets from their storage, which moves the module to the buffer stage.
bool lower_layouts(ir::Module& module);
TIC_PASS(lower_layouts, .needs = placed | unguarded, .gives = addressed);

// Moves a kernel's serial locals into its frame if it has parallel loops, whose tasks cannot see its stack.
// Refuses locals too large for a stack.
bool share_serial_locals(ir::Function& function);
TIC_PASS(share_serial_locals, .needs = addressed, .before = grouped);

// Makes each setting and size that a kernel uses an argument, which its Setup tells the host to pass.
bool pass_sizes(ir::Function& function);
TIC_PASS(pass_sizes, .needs = addressed, .gives = sizes_passed, .before = split);

}  // namespace tic::passes
