// How a C-like language spells types and arithmetic. Integers are unsigned in all of them, and so wrap.
#pragma once

#include <span>
#include <string_view>

#include "ir/ops.h"

namespace tic::codegen::text {

// How tightly an expression holds together, from the tightest on.
enum class Rank : uint8_t { primary, unary, product, sum, bitwise, comparison, logical, choice };

enum class Operands : uint8_t { any, bools, narrow, floats };

// In a pattern, $0 is the first operand and #0 the same as a signed number. $T is the result's type, $S its
// signed type, and $f the suffix that C gives the functions of a float.
struct Spelling {
  ir::Op op;
  std::string_view pattern;
  Rank rank = Rank::primary;
  Operands only = Operands::any;
  bool gives_signed = false;
  // If it has one, the op calls a function of this name, whose statements the pattern gives.
  std::string_view function = {};
};

struct TypeNames {
  std::string_view plain, with_sign = {};
};

struct TextDialect {
  TypeNames types[8];  // by ir::Scalar
  std::span<const Spelling>
      spellings;  // the first that fits is taken, and then those that all dialects share
  std::string_view function_prefix;
  std::string_view loop_opening;
  std::string_view exact_float;  // qualifies a variable whose arithmetic must not be rearranged
  bool has_all_literals;         // also for subnormal floats and negative zero
};

extern const TextDialect c_dialect;

}  // namespace tic::codegen::text
