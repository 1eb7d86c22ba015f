// Assignment, compound assignment, `++` and `--` on scalars.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

struct Update {
  ir::Value *place, *before, *after;
};

// Gives nothing for any other expression.
std::optional<Update> try_update(Body& body, const clang::Expr& expression);

}  // namespace tic::compiler
