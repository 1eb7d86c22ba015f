// Assignment, compound assignment, `++` and `--` on scalars.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// A view has no place, and a pointer has nothing else.
struct Update {
  ir::Value *place, *before, *after;
};

bool is_update(const clang::Expr& expression);
// Gives nothing for any other expression.
std::optional<Update> try_update(Body& body, const clang::Expr& expression);
// Gives the old value.
ir::Value* update_scalar(Body& body, ir::Value* place, ir::Type type, bool is_atomic,
                         llvm::function_ref<ir::Value*(ir::Value*)> change);

}  // namespace tic::compiler
