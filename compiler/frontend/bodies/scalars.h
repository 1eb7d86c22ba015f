// Expressions that give a scalar value, or none.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

// Null for an expression of type void.
ir::Value* scalar(Body& body, const clang::Expr* expression);

// Lowers `?:`. An arm gives null if it has no value.
ir::Value* choose(Body& body, const clang::AbstractConditionalOperator& source,
                  llvm::function_ref<ir::Value*(const clang::Expr*)> lower_arm);

}  // namespace tic::compiler
