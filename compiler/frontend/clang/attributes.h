// Teaches Clang [[tic::kernel]] and [[tic::racy]], which it then keeps as annotations.
#pragma once

#include <clang/AST/Stmt.h>

namespace tic::compiler {

void register_attributes();

bool is_marked_racy(const clang::AttributedStmt& statement);

}  // namespace tic::compiler
