// Lowers one C++ function to one IR helper. Aggregates are passed by reference, after a reference to the
// result (if that is an aggregate) and `this`.
#pragma once

#include "compiler/frontend/unit.h"

namespace tic::compiler {

void lower_function(Unit& unit, ir::Function& function, const clang::FunctionDecl& definition,
                    Nesting nesting);

}  // namespace tic::compiler
