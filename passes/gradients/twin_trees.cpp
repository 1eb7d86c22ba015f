#include "passes/gradients/twin_trees.h"

#include <algorithm>

#include "passes/analysis/place.h"
#include "passes/support/companions.h"

namespace tic::passes {
using namespace ir;

int node_field(Module& module, int node) {
  for (int id = 0; id < std::ssize(module.fields); ++id)
    if (module.fields[id].role == FieldRole::node && module.fields[id].node == node) return id;
  Sizes shape = shape_of(module.nodes, node);
  module.fields.push_back({.name = module.nodes[node].name,
                           .role = FieldRole::node,
                           .shape = shape,
                           .origin = std::vector<int64_t>(shape.size()),
                           .node = node,
                           .location = module.nodes[node].location});
  return static_cast<int>(module.fields.size()) - 1;
}

void deactivate_twins(Builder& b, const Instruction& deactivation, const Values& indices,
                      const std::function<std::optional<int>(int)>& twin_of) {
  Module& module = b.function.module;
  int node = field_of(place_of(deactivation.reference()), module)->node;
  size_t depth = path_to(module, node).size() - 1;
  for (int id = 0; id < std::ssize(module.fields); ++id) {
    if (module.fields[id].role == FieldRole::node) continue;
    std::vector<int> path = path_to(module, module.fields[id].node);
    std::optional<int> twin = depth < path.size() && path[depth] == node ? twin_of(id) : std::nullopt;
    if (!twin) continue;
    int named = node_field(module, path_to(module, module.fields[*twin].node)[depth]);
    Value* target = b.field(named);
    if (deactivation.op == Op::deactivate) {
      Values cell = indices;
      cell.resize(module.fields[named].shape.size(), b.word(0));
      target = b.element(target, cell);
    }
    b.emit(deactivation.op, {target});
  }
}

void deactivate_tree(Builder& builder, int node) {
  Module& module = builder.function.module;
  builder.emit(Op::deactivate_all, {builder.field(node_field(module, root_of(module.nodes, node)))});
}

}  // namespace tic::passes
