// A kernel's entry point: it unpacks the launch's arguments, calls the function and stores the result.
#pragma once

#include "compiler/frontend/unit.h"

namespace tic::compiler {

void lower_kernel(Unit& unit, const clang::FunctionDecl& declaration);

}  // namespace tic::compiler
