// The warning that device code has been made to compute in double by accident.
#pragma once

#include "compiler/frontend/unit.h"

namespace tic::compiler {

// For an operand that is implicitly converted to `to`.
void warn_of_promotion(Unit& unit, const clang::Expr& operand, clang::QualType to);

// For an operator or a library function that computes in `result`, if only a constant such as 0.5 made that
// double.
void warn_of_double_constant(Unit& unit, llvm::ArrayRef<const clang::Expr*> operands, clang::QualType result);

}  // namespace tic::compiler
