// The standard functions on memory: memcpy, memmove, memset, memcmp, strlen, addressof and launder.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

ir::Value* compare_bytes(Body& body, const clang::CallExpr& call);
ir::Value* count_characters(Body& body, const clang::CallExpr& call);
// Those that give a pointer.
std::optional<Pointer> try_memory_function(Body& body, const clang::CallExpr& source);

}  // namespace tic::compiler
