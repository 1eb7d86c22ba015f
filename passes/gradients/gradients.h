// Automatic differentiation. It runs at the field stage, so every target gets it from ordinary IR.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// What a `differentiate` does with its region.
enum class Differentiation : uint8_t {
  tape,      // runs it, then adds its adjoint into the gradients
  backward,  // the same, but puts back all that it wrote
  forward,   // runs it and carries the tangents
  trial,     // runs it, then puts back the fields and arrays that it wrote
  clear      // the region is empty: sets every gradient and tangent to zero
};

inline Differentiation mode_of(const ir::Instruction& root) {
  return static_cast<Differentiation>(root.kind());
}
inline bool has_derivatives(const ir::Instruction& root) { return mode_of(root) <= Differentiation::forward; }

using ir::Companion;

// Replaces every `differentiate`, `derive` and `pair_arrays` by ordinary code.
bool differentiate(ir::Module& module);
TIC_PASS(differentiate, .needs = inlined | keyed, .gives = differentiated, .before = dense);

}  // namespace tic::passes
