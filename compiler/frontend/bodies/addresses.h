// Where a pointer starts: the run of items that `&` or an array gives it.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

Pointer address_of(Body& body, const clang::Expr* lvalue);
Pointer address_of_array(Body& body, const clang::Expr* array);

}  // namespace tic::compiler
