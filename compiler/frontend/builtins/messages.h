// `check`, `assert` and `print`. The format is split at compile time, so a kernel only reports numbers.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// The call that the C library's `assert` makes when its condition is false.
// It fails as a bad index does.
void fail_unless(Body& body, const clang::Expr& source, ir::Value* holds, const std::string& text);
void lower_c_assertion_failure(Body& body, const clang::CallExpr& source);

}  // namespace tic::compiler
