// What a Vulkan driver without float controls may do to float arithmetic, done wherever it can show. Only the
// rounding mode is left alone, which Vulkan does not fix either, but no device is known to change.
#pragma once

#include <optional>

#include "ir/interpreter/arithmetic.h"
#include "ir/interpreter/interpreter.h"

namespace tic::ir::interpreter {

// Stands for `outer(a, b)`, or with an inner op for `outer(a, inner(b, c))`.
struct Rewriting {
  Arithmetic outer;
  const Value *a, *b;
  Arithmetic inner = nullptr;
  const Value* c = nullptr;
};

// Nothing if the driver has no choice in this instruction.
std::optional<Rewriting> take_liberties(const Instruction& instruction, Liberties liberties);

}  // namespace tic::ir::interpreter
