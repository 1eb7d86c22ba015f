// Calls that the compiler lowers itself: the library's TIC_BUILTIN declarations, Clang's builtins, and the
// functions of the standard library that kernels replace.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// Gives nothing if the call is an ordinary one, and null if it has no value.
std::optional<ir::Value*> try_builtin(Body& body, const clang::CallExpr& source,
                                      const clang::FunctionDecl& callee);

}  // namespace tic::compiler
