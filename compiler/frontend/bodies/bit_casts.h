// `bit_cast`, between any two types of plain data.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

void reinterpret(Body& body, ir::Value* target, const clang::BuiltinBitCastExpr& source);

}  // namespace tic::compiler
