#include "ir/interpreter/trees.h"

#include <algorithm>

namespace tic::ir::interpreter {
namespace {

// Keeps a wild loop from using up the machine's memory.
constexpr size_t max_cells = size_t{1} << 24;

void require_room(size_t cells) {
  if (cells >= max_cells) throw Trap("a node has more than " + std::to_string(max_cells) + " cells in use");
}

}  // namespace

Trees::Trees(const Module& module, Memory& memory) : module(module), memory(memory) {
  for (int id = 0; id < std::ssize(module.nodes); ++id) {
    const LayoutNode& layout = module.nodes[id];
    nodes.push_back({.is_sparse = is_sparse(module.nodes, id),
                     .shape = memory.sizes(shape_of(module.nodes, id)),
                     .extents = memory.sizes(layout.extents),
                     .capacity = layout.capacity != 0 ? memory.sizes(layout.capacity) : INT64_MAX});
  }
}

int64_t Trees::cell_at(int node, const Coordinates& coordinates) {
  if (node == no_node) return 0;
  Node& own = nodes[node];
  const std::vector<int64_t>& extents = own.is_sparse ? nodes[node].extents : own.shape;
  Coordinates above{};
  int64_t position = 0;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    above[axis] = coordinates[axis] / extents[axis];
    position = position * extents[axis] + coordinates[axis] % extents[axis];
  }
  if (!own.is_sparse) return position;
  int64_t parent = cell_at(module.nodes[node].parent, above);
  Block& block = own.blocks[parent];
  auto [entry, is_new] = block.cells.try_emplace(position, own.cells.size());
  if (is_new) {
    own.cells.push_back({coordinates, parent, &block});
    make_room(node);
  }
  return entry->second;
}

void Trees::make_room(int node) {
  require_room(nodes[node].cells.size());
  for (auto [part, id] : module.nodes[node].contents) {
    if (part == LayoutNode::Part::child) continue;
    std::vector<std::byte>& elements = nodes[node].elements[id];
    Storage& storage = memory[field_reference(id)];
    elements.resize(nodes[node].cells.size() * storage.grid->stride);
    storage.data = elements.data();
    storage.size = elements.size();
  }
}

Coordinates Trees::coordinates_of(int node, int64_t cell) const {
  if (nodes[node].is_sparse) return nodes[node].cells[cell].coordinates;
  Coordinates coordinates{};
  for (size_t axis = nodes[node].shape.size(); axis-- > 0; cell /= nodes[node].shape[axis])
    coordinates[axis] = cell % nodes[node].shape[axis];
  return coordinates;
}

bool Trees::is_active(int node, int64_t cell) const {
  if (node == no_node || !nodes[node].is_sparse) return true;
  const Cell& own = nodes[node].cells[cell];
  switch (module.nodes[node].kind) {
    case NodeKind::dense: return is_active(module.nodes[node].parent, own.parent);
    case NodeKind::dynamic: return own.coordinates[nodes[node].shape.size() - 1] < own.block->length;
    default: return own.is_on;
  }
}

void Trees::add_cells_under(int node, const Coordinates& parent, std::vector<Coordinates>& cells) const {
  const std::vector<int64_t>& extents = nodes[node].extents;
  if (std::ranges::count(extents, 0) != 0) return;
  for (int64_t position = 0;; ++position) {
    Coordinates cell{};
    int64_t rest = position;
    for (size_t axis = extents.size(); axis-- > 0; rest /= extents[axis])
      cell[axis] = parent[axis] * extents[axis] + rest % extents[axis];
    if (rest != 0) return;
    require_room(cells.size());
    cells.push_back(cell);
  }
}

std::vector<Coordinates> Trees::active_cells(int node) const {
  if (node == no_node) return {Coordinates{}};
  const LayoutNode& layout = module.nodes[node];
  std::vector<Coordinates> cells;
  if (layout.kind == NodeKind::dense) {
    for (const Coordinates& parent : active_cells(layout.parent)) add_cells_under(node, parent, cells);
  } else if (layout.kind == NodeKind::dynamic) {
    for (const auto& [parent, block] : nodes[node].blocks) {
      Coordinates item = layout.parent != no_node ? coordinates_of(layout.parent, parent) : Coordinates{};
      for (int64_t& index = item[layout.extents.size() - 1]; index < block.length; ++index)
        cells.push_back(item);
    }
  } else {
    for (const Cell& cell : nodes[node].cells)
      if (cell.is_on) cells.push_back(cell.coordinates);
  }
  std::ranges::sort(cells);
  return cells;
}

std::optional<int> Trees::activate(int node, int64_t cell) {
  if (is_active(node, cell)) return std::nullopt;
  const LayoutNode& layout = module.nodes[node];
  Cell& own = nodes[node].cells[cell];
  if (std::optional<int> full = activate(layout.parent, own.parent)) return full;
  if (layout.kind == NodeKind::dense || layout.kind == NodeKind::dynamic) return std::nullopt;
  if (nodes[node].cells_on == nodes[node].capacity) return node;
  own.is_on = true;
  ++nodes[node].cells_on;
  return std::nullopt;
}

void Trees::deactivate(int node, int64_t cell) {
  if (nodes[node].is_sparse && std::exchange(nodes[node].cells[cell].is_on, false)) --nodes[node].cells_on;
  for (auto [part, id] : module.nodes[node].contents) {
    if (part != LayoutNode::Part::child) {
      const Storage& storage = memory[field_reference(id)];
      std::memset(storage.data + cell * storage.grid->stride, 0, module.fields[id].element_size);
    } else if (!nodes[id].is_sparse) {
      std::vector<Coordinates> below;
      add_cells_under(id, coordinates_of(node, cell), below);
      for (const Coordinates& each : below) deactivate(id, cell_at(id, each));
    } else if (auto block = nodes[id].blocks.find(cell); block != nodes[id].blocks.end()) {
      clear_block(id, block->second);
    }
  }
}

void Trees::clear_block(int node, Block& block) {
  block.length = 0;
  for (auto [position, cell] : block.cells) deactivate(node, cell);
}

void Trees::deactivate_all(int node) {
  for (auto& [parent, block] : nodes[node].blocks) clear_block(node, block);
  if (!nodes[node].is_sparse)
    for (const Coordinates& each : active_cells(node)) deactivate(node, cell_at(node, each));
}

void Trees::save(int node, CopyKey key) {
  for (int id = 0; id < std::ssize(nodes); ++id) {
    if (root_of(module.nodes, id) != root_of(module.nodes, node)) continue;
    Copy& copy = copies[key][id] = {nodes[id].cells};
    for (const Cell& cell : nodes[id].cells) copy.lengths.push_back(cell.block->length);
    for (auto [part, field] : module.nodes[id].contents) {
      if (part == LayoutNode::Part::child) continue;
      const Storage& storage = memory[field_reference(field)];
      copy.elements[field].assign(storage.data, storage.data + storage.size);
    }
  }
}

// Cells keep their numbers, so those that the copy lacks are the last ones.
void Trees::load(int node, CopyKey key) {
  for (auto& [id, copy] : copies[key]) {
    if (root_of(module.nodes, id) != root_of(module.nodes, node)) continue;
    Node& own = nodes[id];
    for (auto& [parent, block] : own.blocks) block.length = 0;
    for (size_t cell = 0; cell < own.cells.size(); ++cell) {
      own.cells[cell].is_on = cell < copy.cells.size() && copy.cells[cell].is_on;
      if (cell < copy.cells.size()) own.cells[cell].block->length = copy.lengths[cell];
    }
    own.cells_on = std::ranges::count(own.cells, true, &Cell::is_on);
    for (const auto& [field, bytes] : copy.elements) {
      const Storage& storage = memory[field_reference(field)];
      std::fill(std::ranges::copy(bytes, storage.data).out, storage.data + storage.size, std::byte{});
    }
  }
}

}  // namespace tic::ir::interpreter
