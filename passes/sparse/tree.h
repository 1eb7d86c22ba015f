// Builds the code that finds and activates the cells of layout trees.
#pragma once

#include "ir/arithmetic.h"
#include "passes/sparse/pools.h"

namespace tic::passes {

// A cell at run time. If a pointer on its path is empty, `exists` is false and the payload holds only zeros.
struct Cell {
  ir::Value *container = nullptr, *local = nullptr, *payload = nullptr, *exists = nullptr;
};

// `reserve` takes slots for the path and activates nothing, so that the cell has somewhere to be marked.
enum class Walk : uint8_t { look, activate, reserve };

class Tree {
 public:
  explicit Tree(ir::Builder& builder) : b(builder), module(builder.function.module) {}

  const ir::LayoutNode& operator[](int node) const { return module.nodes[node]; }

  ir::Size cells_in(int node) const { return cell_count(module, node); }
  ir::Word word(ir::Value* value) const { return {b, value}; }

  ir::Value* entry(int node, ir::NodeTable table, ir::Value* index);
  ir::Word get(int node, ir::NodeTable table, ir::Value* index) {
    return word(b.load(ir::i32, entry(node, table, index)));
  }
  void set(int node, ir::NodeTable table, ir::Value* index, ir::Value* value) {
    b.store(entry(node, table, index), value);
  }

  // A cell's bit in a table with one bit per cell.
  ir::Value* word_of(int node, ir::NodeTable table, const Cell& cell);
  ir::Value* bit_of(const Cell& cell);
  ir::Truth has_bit(int node, ir::NodeTable table, const Cell& cell);
  void mark(int node, const Cell& cell);
  ir::Value* length_of(int node, ir::Value* container, ir::NodeTable table = ir::NodeTable::state);
  // For a cell that exists.
  ir::Truth is_active(int node, const Cell& cell, ir::NodeTable table = ir::NodeTable::state);

  ir::Word number_of(int node, const Cell& cell);
  ir::Value* flatten(int node, const ir::Values& locals);
  ir::Values unflatten(int node, ir::Value* local);
  Cell cell_with(int node, ir::Value* payload);
  // The coordinates of a container, with as many axes as the node has.
  ir::Values container_coordinates(int node, ir::Value* container);
  ir::Values coordinates(int node, const ir::Values& of_container, const ir::Values& locals);
  ir::Values coordinates(int node, const Cell& cell);

  // Gives a coordinate's container and its place in that. The root keeps it inside the tables.
  std::pair<ir::Value*, ir::Value*> divide(int node, size_t axis, ir::Value* coordinate);
  Cell find(int node, const ir::Values& coordinates, Walk walk);
  // The cell of the node's parent that holds the container at these coordinates.
  Cell find_parent(int node, ir::Values of_container, Walk walk);
  Cell step(int node, const Cell& parent, ir::Value* local, Walk walk);
  // Of a pointer cell: where `children` has its slot.
  ir::Value* child_entry(int node, const Cell& cell);
  // Of a hash node: where the search for a number starts, from 0, and the slot so many steps on.
  ir::Word home_of(int node, ir::Value* number);
  ir::Word slot_after(int node, ir::Value* home, ir::Value* steps);
  // Makes searches for the slot's owner go as far as it.
  void extend_reach(int node, ir::Value* slot, ir::Value* number);
  // Adds a slot to the pool's list, and returns its position.
  ir::Word enlist(int node, ir::Value* slot);

  ir::Builder& b;
  ir::Module& module;
  bool is_parallel = false;

 private:
  ir::Value* search(int node, ir::Value* number);
  ir::Value* claim(int node, ir::Value* number);
  ir::Value* probe(int node, ir::Value* number);
  ir::Value* take(int node, ir::Value* slot, ir::Value* number);
};

}  // namespace tic::passes
