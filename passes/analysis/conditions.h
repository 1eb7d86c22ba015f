// What a condition says about integers.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

struct Comparison {
  ir::Op op;  // eq, ne, slt, sle, ult or ule
  ir::Value *left, *right;

  Comparison opposite() const;
  bool is_equality() const { return op == ir::Op::eq || op == ir::Op::ne; }
  bool is_strict() const { return op == ir::Op::slt || op == ir::Op::ult; }
  bool is_unsigned() const { return op == ir::Op::ult || op == ir::Op::ule; }
};

// The comparison of scalar integers that holds exactly when the condition does, if there is one.
std::optional<Comparison> as_comparison(const ir::Value* condition);

// Comparisons that all hold when the condition has this truth. It looks through `!`, `&&` and `||`.
std::vector<Comparison> comparisons_given(const ir::Value* condition, bool truth);

// x, if the value is the bool "not x".
ir::Value* negated(const ir::Value* value);

}  // namespace tic::passes
