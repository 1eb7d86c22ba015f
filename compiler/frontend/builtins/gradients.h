// The builtins of <tic/lang/gradients.h> and <tic/math/derivatives.h>.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// std::min, max and clamp choose between references, which would hide their ties from a gradient. Gives the
// value of such a call, or null for any other expression.
ir::Value* try_read_extreme(Body& body, const clang::Expr& lvalue);

}  // namespace tic::compiler
