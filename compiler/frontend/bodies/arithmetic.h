// C++'s conversions and binary operators, on values that are already lowered.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

inline constexpr const char* pointer_as_number =
    "a pointer is no number in kernels; subtract another that points into the same array, or use an index";

ir::Value* convert(Body& body, ir::Value* value, clang::QualType from, clang::QualType to);
// For `>` and `>=` the caller swaps the operands.
ir::Op op_for(const Body& body, clang::BinaryOperatorKind kind, clang::QualType type);
// `type` is that of the left operand.
ir::Value* arithmetic(Body& body, clang::BinaryOperatorKind kind, ir::Value* left, ir::Value* right,
                      clang::QualType type);

}  // namespace tic::compiler
