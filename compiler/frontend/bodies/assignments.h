// Assignment, compound assignment, `++` and `--` on scalars.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// A bit-field has no place, and a pointer has nothing else.
struct Update {
  ir::Value *place, *before, *after;
};

bool is_update(const clang::Expr& expression);
// Gives nothing for any other expression.
std::optional<Update> try_update(Body& body, const clang::Expr& expression);

}  // namespace tic::compiler
