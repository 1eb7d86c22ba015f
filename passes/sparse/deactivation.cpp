#include "passes/sparse/deactivation.h"

#include <algorithm>

#include "passes/sparse/cell_loops.h"

namespace tic::passes {
using namespace ir;
using enum NodeTable;
using Part = LayoutNode::Part;
namespace {

void zero_fields(Tree& tree, int node, const Cell& cell) {
  Builder& b = tree.b;
  for (auto [part, id] : tree[node].contents) {
    if (part == Part::child) continue;
    const Field field = tree.module.fields[id];
    Values indices = field.pool ? Values{cell.payload} : tree.coordinates(node, cell);
    for (size_t axis = 0; !field.pool && axis < indices.size(); ++axis)
      indices[axis] = Int(b, indices[axis]) + field.origin[axis];
    Value* element = b.element(b.field(field.pool.value_or(id)), indices);
    for (auto [offset, type] : field.scalars) b.store(b.member(element, offset), b.constant(type, 0));
  }
}

void clear_contents(Tree& tree, int node, const Cell& cell) {
  zero_fields(tree, node, cell);
  for (auto [part, id] : tree[node].contents)
    if (part == Part::child) clear_container(tree, id, cell.payload);
}

void disown(Tree& tree, int node, const Cell& cell) {
  tree.b.store(tree.child_entry(node, cell), tree.b.word(0));
  tree.set(node, owners, cell.payload, tree.b.word(0));
}

// Otherwise searches would grow longer as cells come and go.
void shrink_reach(Tree& tree, int node, Value* number) {
  Builder& b = tree.b;
  Word home = tree.home_of(node, number);
  Values extent = b.loop({tree.get(node, reach, home)}, [&](const Values& tried) {
    Word steps(b, tried[0]);
    b.break_if(steps == 0, {steps});
    Word owner = tree.get(node, owners, tree.slot_after(node, home, steps - 1));
    Truth is_taken = owner != 0;
    b.break_if(is_taken & (tree.home_of(node, owner - 1) == home), {steps});
    return Values{steps - 1};
  });
  tree.set(node, reach, home, extent[0]);
}

void zero_by_slot(Tree& tree, int node, NodeTable table) {
  parallel_range(tree, {tree.b.word(tree[node].slots + 1)},
                 [&](const Values& index) { tree.set(node, table, index[0], tree.b.word(0)); });
}

// The last slot of the list takes this one's place.
void free_slot(Tree& tree, int node, const Cell& cell) {
  Builder& b = tree.b;
  clear_contents(tree, node, cell);
  disown(tree, node, cell);
  if (tree[node].is_hashed) shrink_reach(tree, node, tree.number_of(node, cell));
  Value* left = tree.get(node, live, b.word(0)) - 1;
  Value* position = tree.get(node, positions, cell.payload);
  Value* last = tree.get(node, list, left);
  tree.set(node, list, position, last);
  tree.set(node, positions, last, position);
  tree.set(node, live, b.word(0), left);
}

void rebuild_list(Tree& tree, int node) {
  Builder& b = tree.b;
  tree.set(node, live, b.word(0), b.word(0));
  if (tree[node].is_hashed) zero_by_slot(tree, node, reach);
  parallel_range(tree, {b.word(tree[node].slots)}, [&](const Values& index) {
    Value* slot = Word(b, index[0]) + 1;
    Word owner = tree.get(node, owners, slot);
    b.when(owner != 0, [&] {
      tree.enlist(node, slot);
      if (tree[node].is_hashed) tree.extend_reach(node, slot, owner - 1);
    });
  });
}

// The cell's word in `coordinate_marks`, and its bit there.
std::pair<Value*, Value*> coordinate_mark(Tree& tree, int node, const Values& coordinates) {
  Builder& b = tree.b;
  Word number(b, b.word(0));
  Sizes shape = shape_of(tree.module.nodes, node);
  for (size_t axis = 0; axis < coordinates.size(); ++axis) {
    Word outer = number * shape[axis];
    number = outer + Word(b, coordinates[axis]) % shape[axis];
  }
  Value* word = tree.entry(node, coordinate_marks, number / word_bits);
  return {word, tree.bit_of({.local = number})};
}

// Clears all or the marked cells of `top`, with one loop for each node under it. It goes from the leaves up,
// because a cell finds its ancestors through their tables.
class Sweep {
 public:
  Sweep(Tree& tree, int top, bool only_marked) : tree(tree), b(tree.b), top(top), only_marked(only_marked) {}

  void run(int node) {
    bool has_fields = false;
    for (auto [part, id] : tree[node].contents) {
      if (part == Part::child) run(id);
      has_fields |= part != Part::child;
    }
    NodeKind kind = tree[node].kind;
    if (has_fields || kind == NodeKind::pointer) clear_cells(node);
    if (kind == NodeKind::pointer && only_marked) rebuild_list(tree, node);
    if (kind == NodeKind::pointer && !only_marked) tree.set(node, live, b.word(0), b.word(0));
    bool has_state = kind == NodeKind::bitmasked || kind == NodeKind::dynamic;
    if (tree[node].is_hashed) {
      if (!only_marked || node == top) zero_by_slot(tree, node, only_marked ? marks : reach);
    } else if (only_marked && node == top) {
      for_each_word(tree, node, [&](Value*, Value* word) {
        Word spared = ~tree.get(node, marks, word);
        if (has_state) tree.set(node, state, word, tree.get(node, state, word) & spared);
        tree.set(node, marks, word, b.word(0));
      });
    } else if (has_state) {
      for_each_word(tree, node, [&](Value* container, Value* word) {
        b.when(is_doomed(node, {container}), [&] { tree.set(node, state, word, b.word(0)); });
      });
    }
  }

 private:
  Value* is_doomed(int node, const Cell& cell) {
    if (!only_marked) return b.truth(true);
    if (node == top) return tree.has_bit(node, marks, cell);
    return is_doomed(tree[node].parent, tree.cell_with(tree[node].parent, cell.container));
  }

  void clear_cells(int node) {
    for_each_cell(tree, node, [&](const Cell& cell, const Values&) {
      Truth is_active = tree.is_active(node, cell);
      b.when(is_active & is_doomed(node, cell), [&] {
        zero_fields(tree, node, cell);
        if (tree[node].kind == NodeKind::pointer) disown(tree, node, cell);
      });
    });
  }

  Tree& tree;
  Builder& b;
  int top;
  bool only_marked;
};

}  // namespace

void clear_cell(Tree& tree, int node, const Cell& cell) {
  Builder& b = tree.b;
  if (tree[node].kind == NodeKind::pointer)
    return b.when(Word(b, cell.payload) != 0, [&] { free_slot(tree, node, cell); });
  if (tree[node].kind != NodeKind::bitmasked) return clear_contents(tree, node, cell);
  b.when(tree.has_bit(node, state, cell), [&] {
    clear_contents(tree, node, cell);
    Value* word = tree.word_of(node, state, cell);
    b.atomic(Op::xor_, word, tree.bit_of(cell));
  });
}

void clear_container(Tree& tree, int node, Value* container) {
  Builder& b = tree.b;
  if (tree[node].is_hashed) {
    return b.for_range(b.word(1), b.word(tree[node].slots + 1), [&](Value* slot) {
      Truth is_taken = tree.get(node, owners, slot) != 0;
      Cell cell = tree.cell_with(node, slot);
      b.when(is_taken & (Word(b, cell.container) == container), [&] { free_slot(tree, node, cell); });
    });
  }
  bool is_list = tree[node].kind == NodeKind::dynamic;
  Value* count = is_list ? tree.length_of(node, container) : b.word(tree.cells_in(node));
  b.for_range(b.word(0), count, [&](Value* local) {
    clear_cell(tree, node,
               tree.step(node, {.payload = container, .exists = b.truth(true)}, local, Walk::look));
  });
  if (is_list) tree.set(node, state, container, b.word(0));
}

void free_late_slots(Tree& tree, int node) {
  Builder& b = tree.b;
  auto is_set = [&](NodeTable table, Value* index) { return tree.get(node, table, index) != 0; };
  b.when(is_set(late, b.word(0)), [&] {
    // Slot 0 has no owner, and clearing its flag ends the repair.
    b.for_range(b.word(0), b.word(tree[node].slots + 1), [&](Value* slot) {
      b.when(is_set(late, slot), [&] {
        tree.set(node, late, slot, b.word(0));
        b.when(is_set(owners, slot), [&] { free_slot(tree, node, tree.cell_with(node, slot)); });
      });
    });
  });
}

void mark_coordinates(Tree& tree, int node, const Values& coordinates) {
  auto [word, bit] = coordinate_mark(tree, node, coordinates);
  tree.b.atomic(Op::or_, word, bit);
}

void move_marks_to_cells(Tree& tree, int node) {
  Builder& b = tree.b;
  for_each_cell(tree, node, [&](const Cell& cell, const Values&) {
    auto [word, bit] = coordinate_mark(tree, node, tree.coordinates(node, cell));
    b.when((Word(b, b.load(i32, word)) & bit) != 0, [&] { tree.mark(node, cell); });
  });
  Size words = tree.module.fields[table_field(tree.module, node, coordinate_marks)].shape[0];
  parallel_range(tree, {b.word(words)},
                 [&](const Values& index) { tree.set(node, coordinate_marks, index[0], b.word(0)); });
}

void clear_all_cells(Tree& tree, int node) { Sweep(tree, node, false).run(node); }

void clear_marked_cells(Tree& tree, int node) { Sweep(tree, node, true).run(node); }

void free_reserved_slots(Tree& tree, int node) {
  Builder& b = tree.b;
  for_each_cell(tree, node, [&](const Cell& cell, const Values&) {
    Word published(b, b.load(i32, tree.child_entry(node, cell)));
    b.when(published == 0, [&] { tree.set(node, owners, cell.payload, b.word(0)); });
  });
  rebuild_list(tree, node);
}

}  // namespace tic::passes
