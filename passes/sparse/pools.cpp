#include "passes/sparse/pools.h"

#include <algorithm>

namespace tic::passes {
using namespace ir;
namespace {

// Leaves room for a slot's number, which is one more than its cell's.
constexpr int64_t max_cells = INT32_MAX - 1;

Size checked_product(Module& module, int id, const Size& a, const Size& b) {
  const LayoutNode& node = module.nodes[id];
  Size fits = is_at_most(a, max_cells / max(b, 1));
  if (!fits.is_constant() || fits.constant() == 0)
    module.require(
        fits, node.location,
        "the node '" + node.name + "' would store more than " + std::to_string(max_cells) +
            (node.is_hashed ? " cells, counting each that it could address; nest two smaller hash nodes"
                            : " cells; put a pointer node with a capacity above it"));
  return a * b;
}

Size in_all_containers(Module& module, int node, const Size& in_each) {
  return checked_product(module, node, payload_count(module, module.nodes[node].parent), in_each);
}

Size table_length(Module& module, int node, NodeTable table) {
  if (module.nodes[node].is_hashed && (table == NodeTable::children || table == NodeTable::marks))
    return module.nodes[node].slots + 1;
  switch (table) {
    case NodeTable::children: return in_all_containers(module, node, cell_count(module, node));
    case NodeTable::coordinate_marks: {
      Size cells = 1;
      for (const Size& extent : shape_of(module.nodes, node))
        cells = checked_product(module, node, cells, extent);
      return round_up(cells, word_bits) / word_bits;
    }
    case NodeTable::live:
    case NodeTable::all_marked: return 1;
    case NodeTable::state:
    case NodeTable::snapshot:
    case NodeTable::marks: return in_all_containers(module, node, word_count(module, node));
    default: return module.nodes[node].slots + 1;
  }
}

// Where settings decide whether the capacity covers all cells, the code is that of a pool which can run out.
void size_pool(Module& module, int id) {
  LayoutNode& node = module.nodes[id];
  Size possible = in_all_containers(module, id, cell_count(module, id)) - dead_cell_count(module, id);
  Size is_short = is_less(node.capacity, possible);
  node.can_run_out =
      node.is_hashed || (node.capacity != 0 && (!is_short.is_constant() || is_short.constant() != 0));
  node.capacity = node.can_run_out ? min(node.capacity, possible) : possible;
  // A quarter spare keeps probes short.
  node.slots =
      node.can_run_out ? checked_product(module, id, node.capacity + node.capacity / 4 + 1, 1) : possible;
}

void add_pool(Module& module, int id) {
  Field pool = module.fields[id];
  pool.role = FieldRole::pool;
  pool.derivative_of.reset();
  pool.quantization.reset();
  Size scratch = module.nodes[pool.node].kind == NodeKind::pointer ? 1 : dead_cell_count(module, pool.node);
  pool.shape = {checked_product(
      module, pool.node,
      payload_count(module, pool.node) + (may_lose_writes(module, pool.node) ? scratch : 0), 1)};
  pool.origin = {0};
  pool.location = module.nodes[pool.node].location;
  pool.node = no_node;
  module.fields[id].pool = static_cast<int>(module.fields.size());
  module.fields.push_back(std::move(pool));
}

}  // namespace

Size cell_count(Module& module, int node) {
  Size cells = 1;
  for (const Size& extent : module.nodes[node].extents) cells = checked_product(module, node, cells, extent);
  return cells;
}

Size payload_count(Module& module, int node) {
  if (node == no_node) return 1;
  if (module.nodes[node].kind == NodeKind::pointer) return module.nodes[node].slots + 1;
  return in_all_containers(module, node, cell_count(module, node));
}

bool may_lose_writes(const Module& module, int node) {
  return node != no_node &&
         (module.nodes[node].can_run_out || may_lose_writes(module, module.nodes[node].parent));
}

int64_t typical_whole_cell_count(const Module& module, int node) {
  int64_t cells = 1;
  for (const Size& extent : shape_of(module.nodes, node))
    if (__builtin_mul_overflow(cells, extent.typical(), &cells)) return INT64_MAX;
  return cells;
}

Size word_count(Module& module, int node) {
  return module.nodes[node].kind == NodeKind::dynamic
             ? 1
             : round_up(cell_count(module, node), word_bits) / word_bits;
}

Size dead_cell_count(Module& module, int node) {
  int parent = module.nodes[node].parent;
  if (parent == no_node) return 0;
  Size containers = module.nodes[parent].kind == NodeKind::pointer ? 1 : dead_cell_count(module, parent);
  return containers * cell_count(module, node);
}

int gate_of(const Module& module, int node) {
  while (node != no_node && module.nodes[node].kind == NodeKind::dense) node = module.nodes[node].parent;
  return node;
}

int table_field(Module& module, int node, NodeTable table) {
  auto [entry, is_new] = module.nodes[node].tables.emplace(table, module.fields.size());
  if (is_new)
    module.fields.push_back({.name = module.nodes[node].name,
                             .role = FieldRole::structure,
                             .element_size = 4,
                             .element_alignment = 4,
                             .smallest_scalar = 4,
                             .shape = {table_length(module, node, table)},
                             .origin = {0},
                             .location = module.nodes[node].location});
  return entry->second;
}

bool allocate_pools(Module& module) {
  using enum NodeTable;
  size_t before = module.fields.size();
  for (int id = 0; id < std::ssize(module.nodes); ++id) {
    if (!is_sparse(module.nodes, id)) continue;
    if (module.nodes[id].kind == NodeKind::pointer) {
      size_pool(module, id);
      for (NodeTable table : {children, owners, list, positions, live}) table_field(module, id, table);
      if (module.nodes[id].is_hashed) table_field(module, id, reach);
    } else if (module.nodes[id].kind != NodeKind::dense) {
      table_field(module, id, state);
    }
    payload_count(module, id);  // refuses a node that is too large, even if it holds no field
    for (auto [part, content] : module.nodes[id].contents)
      if (part != LayoutNode::Part::child) add_pool(module, content);
  }
  return module.fields.size() != before;
}

}  // namespace tic::passes
