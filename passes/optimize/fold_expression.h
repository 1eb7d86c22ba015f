// The algebraic half of `fold`.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// Returns a simpler value that equals the instruction's one result, building it if need be, or null.
ir::Value* fold_expression(ir::Builder& builder, const ir::Instruction& instruction);

}  // namespace tic::passes
