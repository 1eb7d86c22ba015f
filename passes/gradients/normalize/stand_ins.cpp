#include "passes/gradients/normalize/stand_ins.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/gradients/twin_trees.h"

namespace tic::passes {
using namespace ir;

StandIns::StandIns(Builder& builder, Scratch& scratch, const Slice& slice, const std::vector<Touch>& written,
                   const std::set<Unit>& trees) {
  auto add_to_tree = [&](const Touch& touch) {
    if (!trees.contains(touch.unit) || !slice.keeps(*touch.instruction)) return;
    TreeStandIn& tree = whole_trees.try_emplace(touch.unit, builder.function.module).first->second;
    auto field = static_cast<int>(touch.place.storage()->id());
    tree.add(field);
    fields_in_trees[storage_key(*touch.place.storage())] = tree.copy_of(field);
  };
  std::ranges::for_each(slice.reads(), add_to_tree);
  std::ranges::for_each(written, add_to_tree);
  for (const Touch& write : written) {
    if (trees.contains(write.unit)) continue;
    StorageKey key = storage_key(*write.place.storage());
    if (slice.keeps(*write.instruction) && !copies.contains(key))
      copies.emplace(key, Copy{write.place, scratch.add_table(builder, write.place), {}});
  }
  for (const Touch& read : slice.reads())
    if (auto copy = copies.find(storage_key(*read.place.storage()));
        copy != copies.end() && !read.is_structure)
      copy->second.parts.insert(part_of(read.place));
}

void StandIns::refresh(Builder& builder) const {
  for (const auto& [key, copy] : copies) refresh(builder, copy);
  for (const auto& [unit, tree] : whole_trees) tree.refresh(builder);
}

void StandIns::refresh(Builder& b, const Copy& copy) {
  Module& module = b.function.module;
  const Instruction& storage = *copy.example.storage();
  Value* whole = storage.op == Op::local ? copy.example.root : name_again(b, storage);
  Values origins, ends;
  for (int64_t axis = 0; axis < std::ssize(copy.example.indices); ++axis) {
    origins.push_back(b.make(Op::origin, i32, {whole}, {axis}));
    ends.push_back(Int(b, origins.back()) + b.extent(whole, axis));
  }
  auto element = [&](const Values& indices) { return Place{.root = whole, .indices = indices}; };
  auto original = [&](const Values& indices) {
    return same_place_in(b, whole, element(indices), std::identity());
  };
  auto copy_element = [&](const Values& indices) {
    Value *from = original(indices), *to = copy.table(b, element(indices));
    for (const Part& part : copy.parts)
      for_each_scalar(b, part, [&](const Reach& reach) {
        Value* value = b.load(part.type, reach(from));
        b.store(reach(to), value);
      });
  };
  if (origins.empty()) return copy_element({});

  const Field* field = field_of(copy.example, module);
  bool has_gaps = field != nullptr && is_sparse(module.nodes, field->node);
  if (has_gaps) deactivate_tree(b, field_of(place_of(copy.table(b, element(origins))), module)->node);
  Region& body = b.emit(Op::parallel_for, joined(origins, ends)).body();
  while (body.arguments.size() < origins.size()) b.function.add_argument(body, i32);
  b.inside(body, [&] {
    if (!has_gaps) return copy_element(body.arguments);
    b.when(b.make(Op::visits, boolean, {original(body.arguments)}, {1}),
           [&] { copy_element(body.arguments); });
  });
}

Value* StandIns::find(Builder& builder, const Place& place, bool is_structure) const {
  if (auto field = fields_in_trees.find(storage_key(*place.storage())); field != fields_in_trees.end())
    return same_place_in(builder, builder.field(field->second), place, std::identity());
  if (is_structure) return nullptr;
  auto copy = copies.find(storage_key(*place.storage()));
  return copy != copies.end() ? copy->second.table(builder, place) : nullptr;
}

}  // namespace tic::passes
