#include "passes/gradients/companions.h"

#include <algorithm>

#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

// Derivatives also reach the cells that a stencil only reads.
constexpr int64_t capacity_factor = 4;

// No other field can have such a name, since a field has no members.
std::string companion_name(const Field& field, Companion kind) {
  return field.name + (kind == Companion::gradient ? ".grad" : ".tangent");
}

std::vector<int> path_to(const Module& module, int node) {
  std::vector<int> path;
  for (; node != no_node; node = module.nodes[node].parent) path.insert(path.begin(), node);
  return path;
}

// A list becomes a dense axis, which the nodes above it then have too.
int copy_path(Module& module, int leaf, const std::string& name) {
  int parent = no_node, depth = 0;
  for (int original : path_to(module, leaf)) {
    LayoutNode node = module.nodes[original];
    node.parent = parent;
    node.contents.clear();
    node.name = name + ".level" + std::to_string(depth++);
    node.extents.resize(module.nodes[leaf].extents.size(), 1);
    node.capacity *= capacity_factor;
    if (node.kind == NodeKind::dynamic) node.kind = NodeKind::dense;
    int id = static_cast<int>(module.nodes.size());
    if (parent != no_node) module.nodes[parent].contents.push_back({LayoutNode::Part::child, id});
    module.nodes.push_back(std::move(node));
    parent = id;
  }
  return parent;
}

}  // namespace

std::optional<int> find_companion(const Module& module, int field, Companion kind) {
  auto found = std::ranges::find(module.fields, companion_name(module.fields[field], kind), &Field::name);
  return found != module.fields.end() ? std::optional(static_cast<int>(found - module.fields.begin()))
                                      : std::nullopt;
}

int companion_field(Module& module, int field, Companion kind) {
  if (std::optional<int> known = find_companion(module, field, kind)) return *known;
  return add_twin(module, field, companion_name(module.fields[field], kind), module.fields[field].role);
}

std::optional<int> primal_field(const Module& module, int companion) {
  const std::string& name = module.fields[companion].name;
  if (!name.ends_with(".grad") && !name.ends_with(".tangent")) return std::nullopt;
  for (int id = 0; id < companion; ++id)
    if (module.fields[id].role != FieldRole::node &&
        module.fields[id].name == name.substr(0, name.rfind('.')))
      return id;
  return std::nullopt;
}

int add_twin(Module& module, int field, std::string name, FieldRole role) {
  Field twin = module.fields[field];
  int id = static_cast<int>(module.fields.size());
  twin.name = std::move(name);
  twin.role = role;
  if (twin.node != no_node) {
    LayoutNode::Content content = *std::ranges::find_if(module.nodes[twin.node].contents, [&](auto each) {
      return each.part != LayoutNode::Part::child && each.id == field;
    });
    twin.node = copy_path(module, twin.node, twin.name);
    module.nodes[twin.node].contents.push_back({content.part, id});
  }
  module.fields.push_back(std::move(twin));
  return id;
}

int node_field(Module& module, int node) {
  for (int id = 0; id < std::ssize(module.fields); ++id)
    if (module.fields[id].role == FieldRole::node && module.fields[id].node == node) return id;
  std::vector<int64_t> shape(module.nodes[node].extents.size(), 1);
  for (int above : path_to(module, node))
    for (size_t axis = 0; axis < module.nodes[above].extents.size(); ++axis)
      shape[axis] *= module.nodes[above].extents[axis];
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
  int node = field_of(place_of(deactivation.operands[0]), module)->node;
  size_t depth = path_to(module, node).size() - 1;
  for (int id = 0; id < std::ssize(module.fields); ++id) {
    if (module.fields[id].role == FieldRole::node) continue;
    std::vector<int> path = path_to(module, module.fields[id].node);
    std::optional<int> twin = depth < path.size() && path[depth] == node ? twin_of(id) : std::nullopt;
    if (!twin) continue;
    int named = node_field(module, path_to(module, module.fields[*twin].node)[depth]);
    Value* target = b.field(named);
    if (deactivation.op == Op::deactivate) {
      Values operands = joined({target}, indices);
      operands.resize(1 + module.fields[named].shape.size(), b.word(0));
      target = b.make(Op::element, ref, operands);
    }
    b.emit(deactivation.op, {target});
  }
}

void deactivate_tree(Builder& builder, int node) {
  Module& module = builder.function.module;
  builder.emit(Op::deactivate_all, {builder.field(node_field(module, root_of(module.nodes, node)))});
}

}  // namespace tic::passes
