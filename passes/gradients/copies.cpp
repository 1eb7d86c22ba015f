#include "passes/gradients/copies.h"

#include <algorithm>

#include "passes/gradients/companions.h"

namespace tic::passes {
using namespace ir;

Copies::Copies(Module& module, Scratch& scratch, bool is_for_loop, const std::vector<Touch>& writes,
               const Instruction& owner)
    : owner(&owner), claim(&scratch.add_claim(is_for_loop)) {
  std::map<Unit, std::vector<Touch>> by_unit;
  for (const Touch& write : writes) by_unit[write.unit].push_back(write);
  for (const auto& [unit, alike] : by_unit) add(module, scratch, alike);
}

void Copies::add(Module& module, Scratch& scratch, const std::vector<Touch>& writes) {
  Entry& entry = entries.emplace_back(Entry{writes[0].unit, writes[0].place});
  if (entry.unit.is_tree()) {
    entry.room = scratch.room_for_tree(*claim, static_cast<int>(entry.unit.key.second));
    return;
  }
  for (const Touch& write : writes) entry.parts.insert(part_of(write.place));
  const Field* field = field_of(entry.example, module);
  std::vector<int64_t> shape;
  for (int axis = 0; axis < std::ssize(entry.example.indices); ++axis) {
    Value* index = entry.example.indices[axis];
    bool is_fixed =
        is_invariant(*index, owner->regions[0]) && std::ranges::all_of(writes, [&](const Touch& write) {
          return split_shift(write.place.indices[axis]) == split_shift(index);
        });
    entry.fixed.push_back(is_fixed ? index : nullptr);
    if (!is_fixed) entry.free_axes.push_back(axis);
    if (!is_fixed && field != nullptr) shape.push_back(field->shape[axis]);
  }
  const Instruction& storage = *entry.example.storage();
  entry.room = field != nullptr          ? scratch.room_for_field(*claim, *field, shape)
               : storage.op == Op::local ? scratch.room_for_local(*claim, storage.immediates[0])
                                         : scratch.room_for_array(*claim, storage, entry.free_axes);
}

void Copies::transfer(Builder& b, const Current& current, const Entry& entry, Value* slot, bool restores,
                      const Stripes* stripes) const {
  if (entry.unit.is_tree()) {
    Value* tree = b.field(node_field(b.function.module, static_cast<int>(entry.unit.key.second)));
    return claim->tree_ops.push_back(
        &b.emit(restores ? Op::load_tree : Op::save_tree, {tree, slot}, {entry.room, 1}));
  }
  const Instruction& storage = *entry.example.storage();
  Value* whole =
      storage.op == Op::local ? current(entry.example.root) : b.make(storage.op, ref, {}, storage.immediates);
  auto along = [&](Op what, int64_t axis) { return b.make(what, i32, {whole}, {axis}); };
  Values extents;
  for (int axis : entry.free_axes)
    extents.push_back(stripes != nullptr && std::cmp_equal(axis, stripes->axis) ? stripes->count
                                                                                : along(Op::extent, axis));
  for_each_index(b, extents, [&](const Values& counters) {
    // The writes may have been under a condition that kept a given index in bounds.
    Value* is_inside = b.truth(true);
    Values at{whole}, from_origin;
    Cloner outside(b, current);
    for (int axis = 0; axis < std::ssize(entry.fixed); ++axis) {
      Value* index =
          entry.fixed[axis] != nullptr ? recompute(outside, owner->regions[0], entry.fixed[axis]) : nullptr;
      Value* counter = index == nullptr ? counters[from_origin.size()] : nullptr;
      if (stripes != nullptr && std::cmp_equal(axis, stripes->axis))
        index = b.apply(Op::add, stripes->first, b.apply(Op::mul, counter, stripes->step));
      Value* offset = index != nullptr ? b.apply(Op::sub, index, along(Op::origin, axis)) : counter;
      if (index != nullptr)
        is_inside = b.apply(Op::and_, is_inside, b.apply(Op::ult, offset, along(Op::extent, axis)));
      if (counter != nullptr) from_origin.push_back(offset);
      at.push_back(b.apply(Op::add, offset, along(Op::origin, axis)));
    }
    b.when(is_inside, [&] {
      Value* live = at.size() > 1 ? b.make(Op::element, ref, at) : whole;
      Values position = storage.op == Op::array
                            ? Values{array_position(b, storage, entry.free_axes, slot, from_origin)}
                            : joined({slot}, from_origin);
      Value* kept = b.make(Op::element, ref, joined({b.field(entry.room)}, position));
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
