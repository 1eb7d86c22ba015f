// Reads the calls of <tic/quantized.h> among the arguments of `place`.
#pragma once

#include "compiler/frontend/clang/ast.h"
#include "ir/module/layout.h"

namespace tic::compiler {

class Unit;

// Null if the argument is no such call.
const clang::CallExpr* quantizing_call(const clang::Expr& argument);

// Refuses a code that does not suit the field, whose scalars must be known.
ir::Quantization read_quantization(Unit& unit, const clang::CallExpr& call, const ir::Field& field);

}  // namespace tic::compiler
