// These use no bits, so a plan can compute them, and a double needs no integers.
#pragma once

#include "ir/arithmetic.h"

namespace tic::passes {

// Whether the op reads its float operands as numbers, so that a subnormal one counts as zero.
inline bool reads_numbers(const ir::Instruction& instruction) {
  return instruction.has_any(ir::takes_floats) && instruction.has_any(ir::pure) &&
         instruction.op != ir::Op::to_half;
}

// A subnormal becomes the zero of its sign.
inline ir::Real flushed(const ir::Real& value) {
  ir::Truth is_tiny = value.abs() < ir::least_normal(value->type);
  return select(is_tiny, value * 0, value);
}

}  // namespace tic::passes
