// The scalar ops, computed in the host's type of the same width. A value is its bits, zero-extended.
#pragma once

#include "ir/ops.h"

namespace tic::ir::interpreter {

// An op with one operand ignores the second.
using Arithmetic = uint64_t (*)(uint64_t, uint64_t);

// Null if `op` is not arithmetic.
Arithmetic arithmetic_for(Op op, Type operand, Type result);

// The total of no values.
uint64_t empty_total(Op op, Type type);

// Whether hardware leaves the op undefined for some operands, and whether it defines it for these.
bool is_partial(Op op);
bool is_defined_on_hardware(Op op, Type operand, Type result, uint64_t a, uint64_t b);

}  // namespace tic::ir::interpreter
