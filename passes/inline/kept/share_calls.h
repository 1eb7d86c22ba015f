// Leaves one call where code has several of one long function, so that inlining makes one copy.
#pragma once

#include <functional>

#include "ir/ir.h"

namespace tic::passes {

using CallTest = std::function<bool(const ir::Instruction&)>;

// Whether the instruction is or holds one whose meaning lies in its position, as a parallel loop's does.
bool must_stay_in_place(const ir::Instruction& instruction);

// What a further copy of the function adds to a build, in instructions.
size_t length_of_copy(const ir::Function& function);

// Joins chosen calls that have one callee and the same references, and no such instruction between them.
void share_calls(ir::Function& kernel, const CallTest& is_chosen);

}  // namespace tic::passes
