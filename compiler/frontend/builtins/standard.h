// Clang's builtins, and the functions of the C and C++ libraries that have no body a kernel could use.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// Gives nothing for any other function, and null for one without a value.
std::optional<ir::Value*> try_standard_function(Body& body, const clang::CallExpr& source,
                                                const clang::FunctionDecl& callee);

}  // namespace tic::compiler
