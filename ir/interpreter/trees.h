// Layout trees as docs/sparse.md specifies them, with no pools or tables. A sparse node numbers its cells as
// they are first mentioned, and any other node row-major. An inactive cell holds zeros.
#pragma once

#include <unordered_map>

#include "ir/interpreter/memory.h"

namespace tic::ir::interpreter {

// From 0 on each axis.
using Coordinates = std::array<int64_t, 8>;

class Trees {
 public:
  Trees(const Module& module, Memory& memory);

  // Activates nothing.
  int64_t cell_at(int node, const Coordinates& coordinates);
  bool is_active(int node, int64_t cell) const;
  // In row-major order.
  std::vector<Coordinates> active_cells(int node) const;

  // Activates the cell and all above it. Returns the node whose pool is full, if any.
  std::optional<int> activate(int node, int64_t cell);
  void deactivate(int node, int64_t cell);
  void deactivate_all(int node);

  // These take any cell of the list.
  int64_t& list_length(int node, int64_t cell) const { return nodes[node].cells[cell].block->length; }
  void clear_list(int node, int64_t cell) { clear_block(node, *nodes[node].cells[cell].block); }

  // Keep and bring back a copy of the whole tree that holds the node.
  using CopyKey = std::pair<int64_t, int64_t>;
  void save(int node, CopyKey key);
  void load(int node, CopyKey key);

 private:
  // A sparse node's cells under one cell of its parent.
  struct Block {
    std::unordered_map<int64_t, int64_t> cells;  // by row-major position in the block
    int64_t length = 0;                          // of a list
  };

  struct Cell {
    Coordinates coordinates;
    int64_t parent;
    Block* block;
    bool is_on = false;
  };

  struct Node {
    bool is_sparse = false;
    std::vector<int64_t> shape, extents;
    int64_t capacity = 0;
    std::unordered_map<int64_t, Block> blocks;  // by the parent's cell
    std::vector<Cell> cells;
    int64_t cells_on = 0;
    std::map<int, std::vector<std::byte>> elements;  // of each field
  };

  struct Copy {
    std::vector<Cell> cells;
    std::vector<int64_t> lengths;  // of each cell's block
    std::map<int, std::vector<std::byte>> elements;
  };

  void make_room(int node);
  void clear_block(int node, Block& block);
  Coordinates coordinates_of(int node, int64_t cell) const;
  void add_cells_under(int node, const Coordinates& parent, std::vector<Coordinates>& cells) const;

  const Module& module;
  Memory& memory;
  std::vector<Node> nodes;
  std::map<CopyKey, std::map<int, Copy>> copies;  // by node
};

}  // namespace tic::ir::interpreter
