// Lowers the parts of globals' initialisers that follow from settings, each to a helper.
#pragma once

#include "compiler/frontend/unit.h"

namespace tic::compiler {

// The helper has no arguments, and yields the integer.
void lower_size(Unit& unit, ir::Function& function, const Initializer& size);
// The helper takes the place to initialise.
void lower_initializer(Unit& unit, ir::Function& function, const clang::VarDecl& global);

}  // namespace tic::compiler
