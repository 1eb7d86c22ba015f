// Steps through the nodes of an expression that change neither its value nor its category.
#pragma once

#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

const clang::Expr* unwrap(const clang::Expr* expression);

}  // namespace tic::compiler
