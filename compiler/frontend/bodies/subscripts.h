// Indices into fixed arrays, vectors, matrices and std::array, and their checks. A run of them, as in
// a[i][j], gives one message.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// Gives the element, or null for any other expression.
ir::Value* try_subscript(Body& body, const clang::Expr& expression);

// The `a` of `a[i]`, if it is of those types.
const clang::Expr* indexed_object(const clang::Expr& expression);
struct Index {
  ir::Value* value;
  int64_t length;
};
// For an expression that has an `indexed_object`.
std::vector<Index> indices_of(Body& body, const clang::Expr& expression);

// An integer of any type, as an int.
ir::Value* index_of(Body& body, const clang::Expr* index);
// A failure names `indexed`, or the library function that `source` stands in.
void check_indices(Body& body, const clang::Expr& source, const clang::Expr* indexed,
                   const ir::Values& indices, const ir::Values& extents);

}  // namespace tic::compiler
