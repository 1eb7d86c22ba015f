// Calls of the C library's math functions, which become calls of tic's own.
#pragma once

#include "compiler/frontend/unit.h"

namespace tic::compiler {

// The same call to the function of that name in <tic/math/c_library.h>, or null if there is none. That takes
// the place of the standard header's overloads too, some of which pass pointers.
const clang::Expr* redirect_to_c_library(Unit& unit, const clang::CallExpr& call,
                                         clang::SourceLocation where);

// The same for namespace tic, where a standard header declared a better match than tic's template.
const clang::Expr* redirect_to_tic(Unit& unit, const clang::CallExpr& call);

}  // namespace tic::compiler
