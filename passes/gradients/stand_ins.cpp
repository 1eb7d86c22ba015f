#include "passes/gradients/stand_ins.h"

#include "passes/gradients/companions.h"

namespace tic::passes {
using namespace ir;

StandIns::StandIns(Builder& builder, Scratch& scratch, const Slice& slice,
                   const std::vector<Touch>& written) {
  for (const Touch& write : written) {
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
}

void StandIns::refresh(Builder& b, const Copy& copy) {
  Module& module = b.function.module;
  const Instruction& storage = *copy.example.storage();
  Value* whole =
      storage.op == Op::local ? copy.example.root : b.make(storage.op, ref, {}, storage.immediates);
  Values origins, ends;
  for (int64_t axis = 0; axis < std::ssize(copy.example.indices); ++axis) {
    origins.push_back(b.make(Op::origin, i32, {whole}, {axis}));
    ends.push_back(b.apply(Op::add, origins.back(), b.make(Op::extent, i32, {whole}, {axis})));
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
  Region& body = b.emit(Op::parallel_for, joined(origins, ends)).regions[0];
  while (body.arguments.size() < origins.size()) b.function.add_argument(body, i32);
  b.inside(body, [&] {
    if (!has_gaps) return copy_element(body.arguments);
    b.when(b.make(Op::visits, boolean, {original(body.arguments)}, {1}),
           [&] { copy_element(body.arguments); });
  });
}

Value* StandIns::find(Builder& builder, const Place& place) const {
  auto copy = copies.find(storage_key(*place.storage()));
  return copy != copies.end() ? copy->second.table(builder, place) : nullptr;
}

}  // namespace tic::passes
