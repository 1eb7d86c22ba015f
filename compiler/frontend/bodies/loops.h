// Serial loops, and the three kinds of range-based `for`: parallel, over a fixed array, and by iterators.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

Exits lower_loop(Body& body, const clang::WhileStmt& source);
Exits lower_loop(Body& body, const clang::DoStmt& source);
Exits lower_loop(Body& body, const clang::ForStmt& source);
Exits lower_loop(Body& body, const clang::CXXForRangeStmt& source);

}  // namespace tic::compiler
