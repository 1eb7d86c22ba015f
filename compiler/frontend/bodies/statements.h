// Blocks, declarations, `if` and jumps. The other statements are in loops.h and switches.h.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// Null is an empty statement. It reports a refusal and goes on.
Exits statement(Body& body, const clang::Stmt* source);
// In a scope of its own, as the arm of an `if` is.
Exits substatement(Body& body, const clang::Stmt* source);
// Each runs only if none before it has jumped.
Exits sequence(Body& body, llvm::ArrayRef<const clang::Stmt*> statements);

void declare(Body& body, const clang::VarDecl& variable);
// `variable` is the declaration in `if (int k = f())`, if there is one.
ir::Value* condition(Body& body, const clang::Expr& expression, const clang::Stmt* variable = nullptr);

}  // namespace tic::compiler
