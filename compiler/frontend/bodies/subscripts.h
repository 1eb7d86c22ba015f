// Indices into fixed arrays, vectors, matrices and std::array, and their checks. A run of them, as in
// a[i][j], gives one message.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// Gives the element, or null for any other expression.
ir::Value* try_subscript(Body& body, const clang::Expr& expression);

}  // namespace tic::compiler
