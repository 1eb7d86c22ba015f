// Fields that lie beside another field, index for index.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// A placed field's twin gets a copy of the path to it, so that its cells are active on their own account.
int add_twin(ir::Module& module, int field, std::string name, ir::FieldRole role);

// The twin that holds a field's derivatives.
std::optional<int> find_companion(const ir::Module& module, int field, ir::Companion kind);
// The same, made on first use.
int companion_field(ir::Module& module, int field, ir::Companion kind);

// The nodes from the root of a tree down to this one.
std::vector<int> path_to(const ir::Module& module, int node);

}  // namespace tic::passes
