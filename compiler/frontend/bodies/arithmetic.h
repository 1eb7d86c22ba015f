// C++'s conversions and binary operators, on values that are already lowered.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

inline constexpr const char* computed_pointer =
    "computed pointers are not supported in kernels; use a reference, or an index into an array";

ir::Value* convert(Body& body, ir::Value* value, clang::QualType from, clang::QualType to);
// For `>` and `>=` the caller swaps the operands.
ir::Op op_for(const Body& body, clang::BinaryOperatorKind kind, clang::QualType type);
// `type` is that of the left operand.
ir::Value* arithmetic(Body& body, clang::BinaryOperatorKind kind, ir::Value* left, ir::Value* right,
                      clang::QualType type);

}  // namespace tic::compiler
