// Expressions that name an object.
#pragma once

#include "compiler/frontend/bodies/body.h"
#include "compiler/frontend/clang/unwrap.h"

namespace tic::compiler {

// A value is first put in a temporary.
ir::Value* place(Body& body, const clang::Expr* expression);
// Converts a reference between a class and its base.
ir::Value* base_place(Body& body, ir::Value* object, const clang::CastExpr& cast);
ir::Value* this_object(Body& body);

}  // namespace tic::compiler
