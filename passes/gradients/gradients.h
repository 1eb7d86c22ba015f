// Automatic differentiation. It runs at the field stage, so every target gets it from ordinary IR.
#pragma once

#include <functional>

#include "ir/ir.h"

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
  return static_cast<Differentiation>(root.immediates[0]);
}
inline bool has_derivatives(const ir::Instruction& root) { return mode_of(root) <= Differentiation::forward; }

enum class Companion : uint8_t { gradient, tangent };

// The field that holds a field's derivatives, made on first use.
int companion_field(ir::Module& module, int field, Companion kind);
// The field whose derivatives this one holds.
std::optional<int> primal_field(const ir::Module& module, int companion);

struct GradientOptions {
  int64_t memory_mebibytes = 0;  // for each `differentiate`; 0 lets the pass choose
  // Gives the number of a message for a `check`.
  std::function<int64_t(ir::Location, const std::string&)> add_message;
};

// Replaces every `differentiate`, `derive` and `pair_arrays` by ordinary code.
bool differentiate_with(ir::Module& module, const GradientOptions& options);
bool differentiate(ir::Module& module);

}  // namespace tic::passes
