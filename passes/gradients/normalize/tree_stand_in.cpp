#include "passes/gradients/normalize/tree_stand_in.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/gradients/twin_trees.h"

namespace tic::passes {
using namespace ir;
namespace {

void for_each_active(Builder& b, int field, const std::function<void(const Values&)>& visit) {
  const Field original = b.function.module.fields[field];
  Values origins, ends;
  for (size_t axis = 0; axis < original.shape.size(); ++axis) {
    origins.push_back(b.word(original.origin[axis]));
    ends.push_back(Int(b, origins.back()) + original.shape[axis]);
  }
  Region& body = b.emit(Op::parallel_for, joined(origins, ends)).body();
  while (body.arguments.size() < origins.size()) b.function.add_argument(body, i32);
  b.inside(body, [&] {
    b.when(b.make(Op::visits, boolean, {b.element(b.field(field), body.arguments)}, {1}),
           [&] { visit(body.arguments); });
  });
}

}  // namespace

int TreeStandIn::add_node(int node) {
  if (node == no_node) return no_node;
  if (nodes.contains(node)) return nodes.at(node);
  LayoutNode copy = module.nodes[node];
  copy.parent = add_node(copy.parent);
  copy.contents.clear();
  auto id = static_cast<int>(module.nodes.size());
  copy.name = "stand-in " + std::to_string(id);
  if (copy.parent != no_node) module.nodes[copy.parent].contents.push_back({LayoutNode::Part::child, id});
  module.nodes.push_back(std::move(copy));
  return nodes[node] = id;
}

void TreeStandIn::add(int field) {
  if (fields.contains(field)) return;
  Field copy = module.fields[field];
  copy.node = add_node(copy.node);
  if (copy.role == FieldRole::node) {
    fields[field] = node_field(module, copy.node);
    return;
  }
  int id = fields[field] = static_cast<int>(module.fields.size());
  copy.name = "stand-in " + std::to_string(id);
  copy.role = FieldRole::scratch;
  copy.derivative_of.reset();
  module.nodes[copy.node].contents.push_back({LayoutNode::Part::field, id});
  module.fields.push_back(std::move(copy));
}

void TreeStandIn::refresh(Builder& b) const {
  deactivate_tree(b, nodes.begin()->second);
  for (auto [node, copy] : nodes) {
    NodeKind kind = module.nodes[node].kind;
    if (kind == NodeKind::dense) continue;
    for_each_active(b, node_field(module, node), [&](Values cell) {
      Value* whole = b.field(node_field(module, copy));
      if (kind != NodeKind::dynamic) {
        b.emit(Op::activate, {b.element(whole, cell)});
        return;
      }
      cell.back() = b.word(0);
      b.make(Op::extend_list, i32, {b.element(whole, cell)});
    });
  }
  for (auto [field, copy] : fields) {
    if (module.fields[field].role == FieldRole::node) continue;
    for_each_active(b, field, [&](const Values& cell) {
      Value *from = b.element(b.field(field), cell), *to = b.element(b.field(copy), cell);
      for (auto [offset, type] : module.fields[field].scalars) {
        Value* value = b.load(type, b.member(from, offset));
        b.store(b.member(to, offset), value);
      }
    });
  }
}

}  // namespace tic::passes
