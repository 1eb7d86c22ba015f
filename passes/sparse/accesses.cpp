#include "passes/sparse/accesses.h"

#include <algorithm>

#include "passes/analysis/affine.h"

namespace tic::passes {
using namespace ir;
namespace {

// Keeps the pass linear in the length of a kernel.
constexpr size_t max_remembered = 96;

using Offsets = std::vector<int64_t>;

// How far the place is from the visited cell, if that is constant.
std::optional<Offsets> offsets_from(const Visit& visit, const Field& field, const Place& place) {
  if (visit.node == no_node || place.indices.size() != visit.indices.size()) return std::nullopt;
  Offsets offsets;
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    std::optional<int64_t> distance = constant_difference(place.indices[axis], visit.indices[axis]);
    if (!distance) return std::nullopt;
    offsets.push_back(visit.origin[axis] - field.origin[axis] + *distance);
  }
  return offsets;
}

// Whether the offsets lead at most into the next block, in a node whose blocks are like the visited one's.
bool is_near(const LayoutNode& visited, const LayoutNode& target, const Offsets& offsets) {
  return visited.extents == target.extents && visited.kind != NodeKind::dynamic &&
         target.kind != NodeKind::dynamic &&
         std::ranges::equal(offsets, target.extents, [](int64_t offset, const Size& extent) {
           return extent.is_constant() && std::abs(offset) <= extent.constant();
         });
}

}  // namespace

bool is_visited(const Visit& visit, const Place& place, const Module& module) {
  const Field& field = *field_of(place, module);
  return field.node == visit.node && offsets_from(visit, field, place) == Offsets(place.indices.size());
}

std::set<int> grown_nodes(const Region& region, const Visit& visit, const Module& module) {
  std::set<int> nodes;
  walk(region, [&](const Instruction& instruction) {
    bool changes_list = instruction.has_any(on_list) && instruction.op != Op::list_length;
    bool activates =
        instruction.op == Op::activate || (is_place_access(instruction) && instruction.has_any(writes));
    if (!changes_list && !activates) return;
    Place place = place_of(instruction.reference());
    const Field* field = field_of(place, module);
    if (field == nullptr || (activates && is_visited(visit, place, module))) return;
    for (int node = field->node; node != no_node; node = module.nodes[node].parent) nodes.insert(node);
  });
  return nodes;
}

void Locator::forget_looks() {
  std::erase_if(known, [](const Known& entry) { return entry.walk != Walk::activate; });
}

const Cell* Locator::recall(const Field& field, const Place& place, Walk walk) const {
  for (const Known& entry : known) {
    if (entry.node != field.node || entry.indices != place.indices || entry.origin != field.origin ||
        (entry.walk != Walk::activate && entry.walk != walk))
      continue;
    for (const Region* around = b.region; around != nullptr;
         around = around->owner != nullptr ? around->owner->parent : nullptr)
      if (around == entry.region) return &entry.cell;
  }
  return nullptr;
}

Values Locator::with_cell(const Place& place, Walk walk, const Use& use) {
  if (is_visited(visit, place, tree.module)) return use(visit.cell);
  const Field field = *field_of(place, tree.module);
  if (const Cell* cell = recall(field, place, walk)) return use(Cell(*cell));
  if (walk == Walk::activate) forget_looks();
  auto remember = [&](const Cell& cell) {
    if (known.size() == max_remembered) known.erase(known.begin());
    known.push_back({field.node, field.origin, place.indices, walk, b.region, cell});
    return use(cell);
  };
  std::optional<Offsets> offsets = offsets_from(visit, field, place);
  // Activation is too much code to have twice.
  if (offsets && is_near(tree[visit.node], tree[field.node], *offsets) &&
      (walk == Walk::look || offsets->back() == 0))
    return with_neighbour(field.node, *offsets, walk, remember);
  Values coordinates;
  for (size_t axis = 0; axis < place.indices.size(); ++axis)
    coordinates.push_back(Int(b, place.indices[axis]) - field.origin[axis]);
  return remember(tree.find(field.node, coordinates, walk));
}

// On the last axis it branches rather than selects: all cells of a row that take one branch then share a
// container, and the vectoriser reads them side by side.
Values Locator::with_neighbour(int node, const Offsets& offsets, Walk walk, const Use& use) {
  Values of_container = visit.of_container, locals = visit.locals;
  Value* stays = b.truth(tree[node].parent == tree[visit.node].parent);
  auto leaves = [&](size_t axis) {
    return Word(b, visit.locals[axis]) + offsets[axis] >= tree[node].extents[axis];
  };
  auto move = [&](size_t axis, Value* leaving) {
    Int blocks(b, b.select(leaving, b.word(offsets[axis] < 0 ? -1 : 1), b.word(0)));
    of_container[axis] = visit.of_container[axis] + blocks;
    Int moved = Int(b, visit.locals[axis]) + offsets[axis];
    locals[axis] = moved - blocks * tree[node].extents[axis];
  };
  auto finish = [&](Value* in_own_container) {
    Values parent = b.branch(
        in_own_container, [&] { return Values{visit.cell.container, b.truth(true)}; },
        [&] {
          Cell found = tree.find_parent(node, of_container, walk);
          return Values{found.payload, found.exists};
        });
    return use(
        tree.step(node, {.payload = parent[0], .exists = parent[1]}, tree.flatten(node, locals), walk));
  };
  size_t last = offsets.size() - 1;
  for (size_t axis = 0; axis < last; ++axis) {
    if (offsets[axis] == 0) continue;
    Truth leaving = leaves(axis);
    move(axis, leaving);
    stays = stays & !leaving;
  }
  if (offsets[last] == 0) return finish(stays);
  auto along_row = [&](bool leaving) {
    move(last, b.truth(leaving));
    return finish(leaving ? b.truth(false) : stays);
  };
  return b.branch(leaves(last), [&] { return along_row(true); }, [&] { return along_row(false); });
}

}  // namespace tic::passes
