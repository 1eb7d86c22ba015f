// The values that control flow hands on unchanged.
#pragma once

#include <functional>

#include "ir/ir.h"

namespace tic::passes {

using Edge = std::function<void(ir::Value* source, ir::Value* target)>;

// Those of a branch, a loop or an exit.
void for_each_handover(const ir::Instruction& instruction, const Edge& visit);

}  // namespace tic::passes
