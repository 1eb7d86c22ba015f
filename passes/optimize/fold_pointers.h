// The ops of pointers turn into plain places and numbers once their objects are known.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// For a `pointee` or an `apart`. Null while it must stay.
ir::Value* fold_pointer_op(ir::Builder& builder, const ir::Instruction& instruction);

}  // namespace tic::passes
