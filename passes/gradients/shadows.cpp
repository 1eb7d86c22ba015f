#include "passes/gradients/shadows.h"

#include "ir/arithmetic.h"
#include "passes/gradients/twin_trees.h"
#include "passes/support/companions.h"
#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;
namespace {

void set_to_zero(Builder& b, Value* element, const std::set<Part>& parts) {
  for (const Part& part : parts)
    for_each_scalar(b, part, [&](const Reach& reach) { b.store(reach(element), b.constant(part.type, 0)); });
}

}  // namespace

Scratch::Table zeroed(Builder& b, Scratch::Table table, const Place& example, const std::set<Part>& parts) {
  const Module& module = b.function.module;
  const Field* field = field_of(example, module);
  if (field != nullptr && is_sparse(module.nodes, field->node)) return table;
  Values extents;
  std::vector<int64_t> origin =
      field != nullptr ? field->origin : std::vector<int64_t>(example.indices.size());
  for (int axis = 0; axis < std::ssize(example.indices); ++axis)
    extents.push_back(b.extent(name_again(b, *example.storage()), axis));
  for_each_index(b, extents, [&](Values indices) {
    for (size_t axis = 0; axis < indices.size(); ++axis)
      if (origin[axis] != 0) indices[axis] = Int(b, indices[axis]) + origin[axis];
    set_to_zero(b, table(b, {.indices = indices}), parts);
  });
  return table;
}

Shadows::Shadows(Builder& b, const Instruction& root, const Activity& activity, const ArrayPairs& pairs,
                 Scratch& scratch)
    : kind(activity.kind), pairs(pairs) {
  std::map<StorageKey, Place> examples;
  for (const Instruction* access : activity.all_accesses()) {
    Place place = accessed_place(*access);
    if (!activity.has_companion(place)) continue;
    parts[storage_key(*place.storage())].insert(part_of(place));
    examples.emplace(storage_key(*place.storage()), place);
  }
  for (const auto& entry : examples) {
    StorageKey key = entry.first;
    const Place& example = entry.second;
    if (key.first == Op::local && !declares(root, *example.root)) add_local(b, example.root, example.root);
    if (const Field* field = field_of(example, b.function.module);
        field != nullptr && is_per_launch(*field) &&
        (field->role == FieldRole::scratch || activity.is_own_temporary(example))) {
      int companion = companion_field(b.function.module, static_cast<int>(key.second), kind);
      auto in_companion = [&](Builder& at, const Place& place) {
        return at.element(at.field(companion), place.indices);
      };
      zeroed(b, in_companion, example, parts[key]);
    }
    if (key.first != Op::array || pairs.contains(key.second)) continue;
    if (root.enclosing(Op::parallel_for) != nullptr)
      throw SourceError(root.location,
                        "this writes an array and reads it again, inside a parallel loop; give the "
                        "array room for its derivatives with ad::pair");
    arrays[key.second] = zeroed(b, scratch.add_shadow(example), example, parts[key]);
  }
  for (const Instruction* access : activity.all_accesses())
    if (access->op == Op::store && mark_of(*access->value()) == Mark::result)
      b.store(locals.at(access->reference()), b.real(access->value()->type, 1));
}

void Shadows::add_local(Builder& builder, const Value* original, const Value* copy) {
  auto found = parts.find(storage_key(*original->definition));
  if (found == parts.end()) return;
  set_to_zero(builder, locals[copy] = builder.local(original->definition->bytes()), found->second);
}

Value* Shadows::place_for(Builder& b, const Instruction& access, const Current& current) const {
  Place place = place_of(current(access.reference()));
  auto [op, id] = storage_key(*place.storage());
  if (op == Op::array && !pairs.contains(id)) return arrays.at(id)(b, place);
  Value* storage = op == Op::local ? locals.at(place.root)
                   : op == Op::array
                       ? name_again(b, *pairs.at(id))
                       : b.field(companion_field(b.function.module, static_cast<int>(id), kind));
  return same_place_in(b, storage, place, std::identity());
}

void Shadows::deactivate(Builder& b, const Instruction& deactivation, const Current& current) const {
  deactivate_twins(b, deactivation, place_of(current(deactivation.reference())).indices,
                   [&](int field) { return find_companion(b.function.module, field, kind); });
}

}  // namespace tic::passes
