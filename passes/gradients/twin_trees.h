// The structure ops that gradients build for the trees of twins.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// Builds the same deactivation for the twins of the fields below its node. `twin_of` gives a field's, if any.
void deactivate_twins(ir::Builder& builder, const ir::Instruction& deactivation, const ir::Values& indices,
                      const std::function<std::optional<int>(int)>& twin_of);

// A field that names a node, for the structure ops.
int node_field(ir::Module& module, int node);

// Empties the whole tree that holds the node.
void deactivate_tree(ir::Builder& builder, int node);

}  // namespace tic::passes
