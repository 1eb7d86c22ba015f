// The arithmetic between a scalar and its code. It is the same on every target, bit for bit.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// What holds the code of a scalar of this type.
inline ir::Type code_type(ir::Type type) { return type.bytes() < 4 ? type : ir::i32; }

ir::Value* encode(ir::Builder& b, const ir::Quantization& code, ir::Value* value);
ir::Value* decode(ir::Builder& b, const ir::Quantization& code, ir::Value* bits, ir::Type type);

}  // namespace tic::passes
