// tests/sparse/test_protocol.py explores every interleaving of `step`, `probe` and `take`.
#include "passes/sparse/tree.h"

namespace tic::passes {
using namespace ir;
using enum NodeTable;

Value* Tree::entry(int node, NodeTable table, Value* index) {
  return b.element(b.field(table_field(module, node, table)), {index});
}

Value* Tree::word_of(int node, NodeTable table, const Cell& cell) {
  if ((*this)[node].is_hashed) return entry(node, table, cell.payload);
  Size words = word_count(module, node);
  if (words == 1) return entry(node, table, cell.container);
  Word first = word(cell.container) * words;
  return entry(node, table, first + word(cell.local) / word_bits);
}

Value* Tree::bit_of(const Cell& cell) { return 1 << (word(cell.local) & (word_bits - 1)); }

Truth Tree::has_bit(int node, NodeTable table, const Cell& cell) {
  Word bits = word(b.load(i32, word_of(node, table, cell)));
  return (bits & bit_of(cell)) != 0;
}

void Tree::mark(int node, const Cell& cell) {
  Value* bits = word_of(node, marks, cell);
  b.atomic(Op::or_, bits, bit_of(cell));
}

// Appends that race for the last place leave the count past the end.
Value* Tree::length_of(int node, Value* container, NodeTable table) {
  return min(get(node, table, container), cells_in(node));
}

Truth Tree::is_active(int node, const Cell& cell, NodeTable table) {
  int gate = gate_of(module, node);
  if (gate == no_node || (*this)[gate].kind == NodeKind::pointer) return {b, b.truth(true)};
  if (gate != node)
    return is_active((*this)[node].parent, cell_with((*this)[node].parent, cell.container), table);
  if ((*this)[node].kind == NodeKind::bitmasked) return has_bit(node, table, cell);
  return word(cell.local) < length_of(node, cell.container, table);
}

Word Tree::number_of(int node, const Cell& cell) {
  return word(cell.container) * cells_in(node) + cell.local;
}

Value* Tree::flatten(int node, const Values& locals) {
  Word local = word(b.word(0));
  for (size_t axis = 0; axis < locals.size(); ++axis)
    local = local * (*this)[node].extents[axis] + locals[axis];
  return local;
}

Values Tree::unflatten(int node, Value* local) {
  const Sizes& extents = (*this)[node].extents;
  Values locals(extents.size());
  for (size_t axis = extents.size(); axis-- > 0;) {
    locals[axis] = axis == 0 && !extents[0].is_constant() ? local : (word(local) % extents[axis]).value();
    local = word(local) / extents[axis];
  }
  return locals;
}

Cell Tree::cell_with(int node, Value* payload) {
  Word number = (*this)[node].kind == NodeKind::pointer ? get(node, owners, payload) - 1 : word(payload);
  Size cells = cells_in(node);
  // Only an outermost node follows from settings, and it has one container.
  if (!cells.is_constant()) return {b.word(0), number, payload, b.truth(true)};
  return {number / cells, number % cells, payload, b.truth(true)};
}

Values Tree::container_coordinates(int node, Value* container) {
  int parent = (*this)[node].parent;
  Values above = parent == no_node ? Values{} : coordinates(parent, cell_with(parent, container));
  above.resize((*this)[node].extents.size(), b.word(0));
  return above;
}

Values Tree::coordinates(int node, const Values& of_container, const Values& locals) {
  Values whole;
  for (size_t axis = 0; axis < locals.size(); ++axis)
    whole.push_back(word(of_container[axis]) * (*this)[node].extents[axis] + locals[axis]);
  return whole;
}

Values Tree::coordinates(int node, const Cell& cell) {
  Values above = container_coordinates(node, cell.container);
  return coordinates(node, above, unflatten(node, cell.local));
}

// Vectors have no integer division, so a root whose extent is not constant clamps where another wraps.
std::pair<Value*, Value*> Tree::divide(int node, size_t axis, Value* coordinate) {
  const Size& extent = (*this)[node].extents[axis];
  if (!extent.is_constant()) return {b.word(0), min(word(coordinate), max(extent - 1, 0))};
  Value* above = word(coordinate) / extent;
  return {above, word(coordinate) % extent};
}

Cell Tree::find(int node, const Values& coordinates, Walk walk) {
  Values above(coordinates.size()), locals(coordinates.size());
  for (size_t axis = 0; axis < coordinates.size(); ++axis)
    std::tie(above[axis], locals[axis]) = divide(node, axis, coordinates[axis]);
  Cell parent = find_parent(node, above, walk);
  return step(node, parent, flatten(node, locals), walk);
}

Cell Tree::find_parent(int node, Values of_container, Walk walk) {
  int parent = (*this)[node].parent;
  if (parent == no_node) return {.payload = b.word(0), .exists = b.truth(true)};
  of_container.resize((*this)[parent].extents.size());
  return find(parent, of_container, walk);
}

Cell Tree::step(int node, const Cell& parent, Value* local, Walk walk) {
  Cell cell{parent.payload, local, nullptr, parent.exists};
  Value* number = cell.payload = number_of(node, cell);
  NodeKind kind = (*this)[node].kind;
  if (kind == NodeKind::pointer) {
    bool is_hashed = (*this)[node].is_hashed;
    cell.payload = get(node, children, is_hashed ? search(node, number) : number);
    if (walk != Walk::look) {
      auto fill = [&] {
        Value* slot = claim(node, number);
        // Every contender that gets a slot gets the same one.
        if (walk == Walk::activate)
          b.when(word(slot) != 0, [&] {
            set(node, children, is_hashed ? slot : number, slot);
            if (is_hashed) extend_reach(node, slot, number);
          });
        return Values{slot};
      };
      Truth is_empty = (word(cell.payload) == 0) & parent.exists;
      cell.payload = b.branch(is_empty, fill, [&] { return Values{cell.payload}; })[0];
    }
    if (walk == Walk::look || (*this)[node].can_run_out) cell.exists = word(cell.payload) != 0;
  } else if (walk == Walk::activate && kind != NodeKind::dense) {
    b.when((!is_active(node, cell)) & cell.exists, [&] {
      Value* bits = word_of(node, state, cell);
      if (kind == NodeKind::bitmasked)
        b.atomic(Op::or_, bits, bit_of(cell));
      else
        b.atomic(Op::umax, bits, word(local) + 1);
    });
  }
  return cell;
}

Value* Tree::child_entry(int node, const Cell& cell) {
  return entry(node, children, (*this)[node].is_hashed ? cell.payload : number_of(node, cell).value());
}

Word Tree::home_of(int node, Value* number) {
  constexpr int64_t golden_ratio = 0x9e3779b1;
  Word hash = word(number) * golden_ratio;
  return (hash ^ (hash >> 15)) % (*this)[node].slots;
}

Word Tree::slot_after(int node, Value* home, Value* steps) {
  return (word(home) + steps) % (*this)[node].slots + 1;
}

void Tree::extend_reach(int node, Value* slot, Value* number) {
  const Size& slots = (*this)[node].slots;
  Word home = home_of(node, number);
  Value* extent = entry(node, reach, home);
  b.atomic(Op::umax, extent, (word(slot) - home + (slots - 1)) % slots + 1);
}

// Gives the number's slot, or 0. Freed slots leave gaps, so it is the home's reach that ends the search.
Value* Tree::search(int node, Value* number) {
  Word home = home_of(node, number), extent = get(node, reach, home);
  return b.loop({b.word(0)}, [&](const Values& tried) {
    b.break_if(word(tried[0]) >= extent, {b.word(0)});
    Value* slot = slot_after(node, home, tried[0]);
    b.break_if(get(node, owners, slot) == word(number) + 1, {slot});
    return Values{word(tried[0]) + 1};
  })[0];
}

Word Tree::enlist(int node, Value* slot) {
  Value* position = b.atomic(Op::add, entry(node, live, b.word(0)), b.word(1));
  set(node, list, position, slot);
  set(node, positions, slot, position);
  return word(position);
}

// Gives the slot to the cell if it is free, and returns whether the cell has it now.
Value* Tree::take(int node, Value* slot, Value* number) {
  Word mine = word(number) + 1;
  Word earlier = word(b.make(Op::cas, i32, {entry(node, owners, slot), b.word(0), mine}));
  Truth was_free = earlier == 0;
  b.when(was_free, [&] {
    Word position = enlist(node, slot);
    if (!is_parallel || !(*this)[node].can_run_out) return;
    // Others may be using the slot already, so it is given back only when the loop has ended.
    b.when(position >= (*this)[node].capacity, [&] {
      for (Value* index : {slot, b.word(0)}) set(node, late, index, b.word(1));
      b.emit(Op::check, {b.truth(false)}, {(*this)[node].full_message});
    });
  });
  return was_free | (earlier == mine);
}

Value* Tree::claim(int node, Value* number) {
  if ((*this)[node].can_run_out) return probe(node, number);
  Value* slot = word(number) + (1 - dead_cell_count(module, node));
  take(node, slot, number);
  return slot;
}

// Gives 0 if the pool has run out.
Value* Tree::probe(int node, Value* number) {
  const Size &slots = (*this)[node].slots, &capacity = (*this)[node].capacity;
  Word start = home_of(node, number);
  Value* found = b.loop({b.word(0)}, [&](const Values& tried) {
    Word taken = get(node, live, b.word(0));
    // In a parallel loop the last slot within the capacity may be this very cell's.
    Truth is_over = is_parallel              ? taken > capacity
                    : capacity.is_constant() ? taken > capacity - 1
                                             : taken >= capacity;
    b.break_if(is_over | (word(tried[0]) == slots), {b.word(0)});
    Value* slot = slot_after(node, start, tried[0]);
    b.break_if(take(node, slot, number), {slot});
    return Values{word(tried[0]) + 1};
  })[0];
  b.emit(Op::check, {word(found) != 0}, {(*this)[node].full_message});
  return found;
}

}  // namespace tic::passes
