// Expressions that name an object.
#pragma once

#include "compiler/frontend/bodies/body.h"
#include "compiler/frontend/clang/unwrap.h"

namespace tic::compiler {

// A value is first put in a temporary.
ir::Value* place(Body& body, const clang::Expr* expression);
// The bytes by which a cast between a class and its base moves a reference.
int64_t base_offset_of(Body& body, const clang::CastExpr& cast);
ir::Value* this_object(Body& body);
// Where a member lies, even if it is a reference. Not for a bit-field.
ir::Value* member_slot(Body& body, ir::Value* object, const clang::FieldDecl& member);

}  // namespace tic::compiler
