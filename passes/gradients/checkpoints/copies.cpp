#include "passes/gradients/checkpoints/copies.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/analysis/affine.h"
#include "passes/gradients/twin_trees.h"

namespace tic::passes {
using namespace ir;

Copies::Copies(Scratch& scratch, bool is_for_loop, const std::vector<Touch>& writes, const Instruction& owner)
    : scratch(&scratch),
      owner(&owner),
      claim(is_for_loop ? &scratch.add_loop_claim(owner) : &scratch.add_claim()) {
  std::map<Unit, std::vector<Touch>> by_unit;
  for (const Touch& write : writes) by_unit[write.unit].push_back(write);
  for (const auto& [unit, alike] : by_unit) add(alike);
}

void Copies::add(const std::vector<Touch>& writes) {
  Entry& entry = entries.emplace_back(Entry{writes[0].unit, writes[0].place});
  if (entry.unit.is_tree()) {
    entry.room = scratch->room_for_tree(*claim, static_cast<int>(entry.unit.key.second));
    return;
  }
  for (const Touch& write : writes) entry.parts.insert(part_of(write.place));

  for (int axis = 0; axis < std::ssize(entry.example.indices); ++axis) {
    Value* index = entry.example.indices[axis];
    bool is_fixed =
        is_invariant(*index, owner->body()) && std::ranges::all_of(writes, [&](const Touch& write) {
          return constant_difference(write.place.indices[axis], index) == 0;
        });
    entry.fixed.push_back(is_fixed ? index : nullptr);
    if (!is_fixed) entry.free_axes.push_back(axis);
  }
  entry.room = scratch->room_for(*claim, entry.example, entry.free_axes);
}

void Copies::transfer(Builder& b, const Current& current, const Entry& entry, Value* slot, bool restores,
                      const Stripes* stripes) const {
  if (entry.unit.is_tree()) {
    Value* tree = b.field(node_field(b.function.module, static_cast<int>(entry.unit.key.second)));
    return scratch->note_tree_copy(
        *claim, b.emit(restores ? Op::load_tree : Op::save_tree, {tree, slot}, {entry.room, 0}));
  }
  const Instruction& storage = *entry.example.storage();
  Value* whole = storage.op == Op::local ? current(entry.example.root) : name_again(b, storage);
  auto origin = [&](int64_t axis) { return b.make(Op::origin, i32, {whole}, {axis}); };
  Values extents;
  for (int axis : entry.free_axes)
    extents.push_back(stripes != nullptr && std::cmp_equal(axis, stripes->axis) ? stripes->count
                                                                                : b.extent(whole, axis));
  for_each_index(b, extents, [&](const Values& counters) {
    // The writes may have been under a condition that kept a given index in bounds.
    Truth is_inside(b, b.truth(true));
    Values at, from_origin;
    Cloner outside(b, current);
    for (int axis = 0; axis < std::ssize(entry.fixed); ++axis) {
      Value* index =
          entry.fixed[axis] != nullptr ? recompute(outside, owner->body(), entry.fixed[axis]) : nullptr;
      Value* counter = index == nullptr ? counters[from_origin.size()] : nullptr;
      if (stripes != nullptr && std::cmp_equal(axis, stripes->axis))
        index = stripes->first + Int(b, counter) * stripes->step;
      Word offset = index != nullptr ? Word(b, index) - origin(axis) : Word(b, counter);
      if (index != nullptr) is_inside = is_inside & (offset < b.extent(whole, axis));
      if (counter != nullptr) from_origin.push_back(offset);
      at.push_back(offset + origin(axis));
    }
    b.when(is_inside, [&] {
      Value* live = at.empty() ? whole : b.element(whole, at);
      Value* kept = b.element(b.field(entry.room), joined({slot}, from_origin));
      for (const Part& part : entry.parts)
        for_each_scalar(b, part, [&](const Reach& reach) {
          Value* value = b.load(part.type, reach(restores ? kept : live));
          b.store(reach(restores ? live : kept), value);
        });
    });
  });
}

void Copies::save(Builder& builder, const Current& current, Value* slot) const {
  for (const Entry& entry : entries) transfer(builder, current, entry, slot, false);
}

void Copies::restore(Builder& builder, const Current& current, Value* slot) const {
  for (const Entry& entry : entries) transfer(builder, current, entry, slot, true);
}

void Copies::restore_stripes(Builder& builder, const Current& current, const Stripes& stripes) const {
  for (const Entry& entry : entries) transfer(builder, current, entry, builder.word(0), true, &stripes);
}

bool Copies::covers(const Touch& read) const {
  return std::ranges::any_of(entries, [&](const Entry& entry) {
    return entry.unit == read.unit &&
           (entry.unit.is_tree() ||
            (entry.free_axes.size() == entry.fixed.size() && entry.parts.contains(part_of(read.place))));
  });
}

}  // namespace tic::passes
