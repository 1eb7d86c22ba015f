// The manifest's layout trees, and where each target keeps their structure.
#include <algorithm>

#include "bundle/manifest.h"

namespace tic::rt {
namespace {

constexpr size_t max_depth = 64, word_bits = 32;

TicNodeKind read_kind(const Json& json) {
  constexpr std::string_view names[] = {"dense", "pointer", "bitmasked", "dynamic", "hash"};
  const auto* found = std::ranges::find(names, json.text());
  if (found == std::end(names)) json.reject("is not a kind of node");
  return static_cast<TicNodeKind>(found - names);
}

void read_shape(const Json& json, Sizes& sizes, Node& node) {
  const bool is_list = node.kind == TIC_NODE_DYNAMIC;
  const size_t parent_rank = node.parent ? node.parent->rank : 0;
  const Json::Items extents = node.parent || is_list ? json.list(parent_rank + is_list) : json.list();
  node.rank = extents.size();
  if (node.rank < 1 || node.rank > TIC_MAX_RANK) json.reject("has ", node.rank, " axes");
  for (size_t axis = 0; axis < node.rank; ++axis) {
    const int64_t above = axis < parent_rank ? node.parent->shape[axis] : 1;
    const size_t most = is_list && axis < parent_rank ? 1 : INT32_MAX / std::max<int64_t>(above, 1);
    node.extents[axis] = static_cast<int64_t>(read_size(extents[axis], sizes, 1, most));
    node.shape[axis] = above * node.extents[axis];
    node.cells = saturating_multiply(node.cells, node.extents[axis]);
  }
}

void read_node(const Json& json, Sizes& sizes, Node& node) {
  node.kind = read_kind(json["kind"]);
  node.is_sparse = node.kind != TIC_NODE_DENSE || (node.parent && node.parent->is_sparse);
  read_shape(json["extents"], sizes, node);
  size_t depth = 0;
  for (const TicNode* above = node.parent; above; above = above->parent)
    if (++depth == max_depth || above->kind == TIC_NODE_DYNAMIC) json.reject("cannot be under its parent");
  if (node.parent) {
    const Node& parent = internal(node.parent);
    node.containers = parent.payloads;
    node.dead_cells = saturating_multiply(parent.has_pool() ? 1 : parent.dead_cells, node.cells);
  }
  node.payloads = saturating_multiply(node.containers, node.cells);
  if (node.is_sparse && node.payloads >= INT32_MAX) json.reject("has too many cells");
  if (node.kind == TIC_NODE_BITMASKED) node.words = round_up(node.cells, word_bits) / word_bits;
  if (!node.has_pool()) return;
  node.slots = read_size(json["slots"], sizes, 1, INT32_MAX - 1);
  node.capacity = read_size(json["capacity"], sizes, 1, node.slots);
  node.payloads = node.slots + 1;
}

}  // namespace

void read_nodes(const Json& manifest, Bundle& bundle) {
  Pointers nodes = bundle.arena.make_pointers<TicNode>(manifest["nodes"].list().size());
  for (const Json& item : manifest["nodes"].list()) {
    auto& node = bundle.arena.make<Node>();
    node.index = nodes.size();
    node.name =
        bundle.loaded ? bundle.loaded->nodes[node.index]->name : bundle.arena.keep(item["name"].text());
    if (item.has("parent")) node.parent = nodes.data()[item["parent"].index(nodes.size())];
    read_node(item, bundle.sizes, node);
    nodes.push_back(&node);
  }
  bundle.nodes = nodes.data();
  bundle.node_count = nodes.size();
}

NodeTables read_tables(const Json& json, const Node& node, Target& target) {
  auto read = [&](const char* name, size_t length) {
    const Address at = read_address(json[name], length * word_size, target);
    return Table{at.buffer, at.offset, length};
  };
  if (node.kind == TIC_NODE_DENSE) return {};
  if (!node.has_pool()) return {.state = read("state", node.containers * node.words)};
  const bool is_hashed = node.kind == TIC_NODE_HASH;
  return {read("children", is_hashed ? node.payloads : node.containers * node.cells),
          read("owners", node.payloads),
          read("list", node.payloads),
          read("positions", node.payloads),
          read("live", 1),
          is_hashed ? read("reach", node.slots) : Table{}};
}

}  // namespace tic::rt
