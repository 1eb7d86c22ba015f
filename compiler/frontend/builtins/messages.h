// `check`, `assert` and `print`. The format is split at compile time, so a kernel only reports numbers.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// The call that the C library's `assert` makes when its condition is false.
void lower_c_assertion_failure(Body& body, const clang::CallExpr& source);

}  // namespace tic::compiler
