// Fields that lie beside another field, index for index.
#pragma once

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
  return static_cast<Differentiation>(root.kind());
}

inline ir::Companion companion_for(Differentiation mode) {
  return mode == Differentiation::forward ? ir::Companion::tangent : ir::Companion::gradient;
}

// A placed field's twin gets a copy of the path to it, so that its cells are active on their own account.
int add_twin(ir::Module& module, int field, std::string name, ir::FieldRole role);

// The twin that holds a field's derivatives.
std::optional<int> find_companion(const ir::Module& module, int field, ir::Companion kind);
// The same, made on first use.
int companion_field(ir::Module& module, int field, ir::Companion kind);

// The nodes from the root of a tree down to this one.
std::vector<int> path_to(const ir::Module& module, int node);

}  // namespace tic::passes
