// Memory that is taken as another type: a union's members that it does not store, and what a cast
// reinterprets.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// Whether objects of the type are small enough.
bool can_be_viewed(const Body& body, clang::QualType type);
// The same bytes, for accesses of any type.
ir::Value* view_of(Body& body, ir::Value* object, clang::QualType type);
// A pointer to items of `stride` bytes, from one to items of the type.
Pointer view_through(Body& body, Pointer whole, clang::QualType type, int64_t stride);

}  // namespace tic::compiler
