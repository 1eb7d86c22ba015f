// Pointers to data. Each knows the run of items among which it may move, and is checked when it is followed.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

Pointer pointer(Body& body, const clang::Expr* expression);
// What the pointer points to, or the item `index` places further.
ir::Value* pointee(Body& body, const clang::Expr* expression, const clang::Expr* index = nullptr);
// The same for one that is already lowered; a failed check names `source`.
ir::Value* follow(Body& body, const clang::Expr& source, Pointer from, ir::Value* index);
// Of what a pointer type points to.
int64_t item_size(Body& body, clang::QualType type);

struct PointerUpdate {
  ir::Value* place;
  Pointer result;
};
// For an assignment, a compound assignment, `++` or `--`.
PointerUpdate update_pointer(Body& body, const clang::Expr& expression);

// A comparison or a difference.
ir::Value* relate_pointers(Body& body, const clang::BinaryOperator& source);
// Two ints that are in the order of the operands.
std::pair<ir::Value*, ir::Value*> order_of_pointers(Body& body, const clang::BinaryOperator& source);

const clang::Expr* without_pointer_casts(const clang::Expr* expression);

}  // namespace tic::compiler
