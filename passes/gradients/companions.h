// Fields that lie beside another field, index for index.
#pragma once

#include "ir/builder.h"
#include "passes/gradients/gradients.h"

namespace tic::passes {

std::optional<int> find_companion(const ir::Module& module, int field, Companion kind);

// A placed field's twin gets a copy of the path to it, so that its cells are active on their own account.
int add_twin(ir::Module& module, int field, std::string name, ir::FieldRole role);

// Builds the same deactivation for the twins of the fields below its node. `twin_of` gives a field's, if any.
void deactivate_twins(ir::Builder& builder, const ir::Instruction& deactivation, const ir::Values& indices,
                      const std::function<std::optional<int>(int)>& twin_of);

// A field that names a node, for the structure ops.
int node_field(ir::Module& module, int node);

// Empties the whole tree that holds the node.
void deactivate_tree(ir::Builder& builder, int node);

}  // namespace tic::passes
