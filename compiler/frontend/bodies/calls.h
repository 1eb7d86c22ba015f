// Calls of functions, methods, operators and function values.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// An aggregate result goes to `result_place`. The call then gives null, as it does for void.
ir::Value* call(Body& body, const clang::CallExpr& source, ir::Value* result_place = nullptr);

// What a call passes for an expression, and how the callee gives that its name.
ir::Value* argument(Body& body, const clang::Expr* expression);
void bind_parameter(Body& body, const clang::ParmVarDecl& parameter, ir::Value* passed);

ir::Value* emit_call(Body& body, const clang::FunctionDecl& callee, const ir::Values& arguments,
                     clang::QualType result);
// For a function that gives no result.
void emit_call(Body& body, const clang::FunctionDecl& callee, const ir::Values& arguments);

}  // namespace tic::compiler
