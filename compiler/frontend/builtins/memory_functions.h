// The standard functions that give a pointer: memcpy, memmove, memset, addressof and launder.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

std::optional<Pointer> try_memory_function(Body& body, const clang::CallExpr& source);

}  // namespace tic::compiler
