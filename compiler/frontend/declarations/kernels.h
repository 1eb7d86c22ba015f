// A kernel's entry point: it unpacks the launch's arguments, calls the function and stores the result.
#pragma once

#include "compiler/frontend/unit.h"

namespace tic::compiler {

// Each declaration with the attribute is a function, a template of one, or a constant that names one.
void lower_kernels(Unit& unit, llvm::ArrayRef<const clang::NamedDecl*> declarations);

}  // namespace tic::compiler
