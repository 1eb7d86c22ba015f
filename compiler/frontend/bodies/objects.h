// Initialises objects: constructors, braced lists, copies and temporaries.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

void initialize(Body& body, ir::Value* target, clang::QualType type, const clang::Expr* value);
// `path` leads from the object through any anonymous structs and unions.
void initialize_member(Body& body, ir::Value* object, llvm::ArrayRef<const clang::FieldDecl*> path,
                       const clang::Expr* value);
ir::Value* temporary(Body& body, const clang::Expr* value, bool outlives_expression = false);
// Lowers an expression for its effects.
void discard(Body& body, const clang::Expr* expression);

}  // namespace tic::compiler
