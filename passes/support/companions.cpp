#include "passes/support/companions.h"

#include <algorithm>

namespace tic::passes {
using namespace ir;
namespace {

// Derivatives also reach the cells that a stencil only reads.
constexpr int64_t capacity_factor = 4;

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

int add_twin(Module& module, int field, std::string name, FieldRole role) {
  Field twin = module.fields[field];
  int id = static_cast<int>(module.fields.size());
  twin.name = std::move(name);
  twin.role = role;
  twin.derivative_of.reset();
  twin.quantization.reset();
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

std::optional<int> find_companion(const Module& module, int field, Companion kind) {
  auto found = std::ranges::find(module.fields, std::optional(std::pair(field, kind)), &Field::derivative_of);
  return found != module.fields.end() ? std::optional(static_cast<int>(found - module.fields.begin()))
                                      : std::nullopt;
}

int companion_field(Module& module, int field, Companion kind) {
  if (std::optional<int> known = find_companion(module, field, kind)) return *known;
  // No other field can have such a name, since a field has no members.
  std::string name = module.fields[field].name + (kind == Companion::gradient ? ".grad" : ".tangent");
  int id = add_twin(module, field, std::move(name), module.fields[field].role);
  module.fields[id].derivative_of = {field, kind};
  return id;
}

std::vector<int> path_to(const Module& module, int node) {
  std::vector<int> path;
  for (; node != no_node; node = module.nodes[node].parent) path.insert(path.begin(), node);
  return path;
}

}  // namespace tic::passes
