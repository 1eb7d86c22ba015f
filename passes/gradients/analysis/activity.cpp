#include "passes/gradients/analysis/activity.h"

#include <algorithm>

#include "passes/support/companions.h"
#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;

Activity::Activity(Module& module, const Region& root, Companion kind, const ArrayPairs& pairs)
    : kind(kind), module(module), pairs(pairs) {
  if (std::ranges::count(module.fields, FieldRole::temporary, &Field::role) != 0)
    find_outer_temporaries(root);
  walk(root, [&](const Instruction& instruction) { note_flows(instruction); });
  spread_from_storage();
  spread_from_writes();
  walk(root, [&](const Instruction& instruction) {
    if (!takes_part(instruction)) return;
    for (const Instruction* at = &instruction; at != root.owner && working.insert(at).second;)
      at = at->parent->owner;
  });
}

void Activity::find_outer_temporaries(const Region& root) {
  const Region* kernel = &root;
  while (kernel->owner != nullptr) kernel = kernel->owner->parent;
  walk(*kernel, [&](const Instruction& access) {
    if (is_place_access(access) && !root.contains(access)) outer_temporaries.insert(key_of(access));
  });
}

bool Activity::is_own_temporary(const Place& place) const {
  const Field* field = field_of(place, module);
  return field != nullptr && field->role == FieldRole::temporary &&
         !outer_temporaries.contains(storage_key(*place.storage()));
}

void Activity::note_flows(const Instruction& instruction) {
  flows.add(instruction);
  if (!is_place_access(instruction) || !accessed_place(instruction).type.is_float()) return;
  accesses.push_back(&instruction);
  if (is_exposed(accessed_place(instruction))) carriers.insert(key_of(instruction));
}

void Activity::spread_from_storage() {
  // The derivatives of an array without a pair matter only to the region itself.
  std::set<StorageKey> loaded;
  for (const Instruction* access : accesses)
    if (access->op == Op::load) loaded.insert(key_of(*access));
  for (size_t before = SIZE_MAX; before != carriers.size();) {
    before = carriers.size();
    for (const Instruction* access : accesses) {
      StorageKey key = key_of(*access);
      if (carriers.contains(key)) {
        if (access->has_any(reads)) flows.spread(access->result(), varied);
      } else if (varied.contains(written_value(*access)) &&
                 (key.first != Op::array || loaded.contains(key))) {
        carriers.insert(key);
        if (key.first == Op::field) companion_field(module, static_cast<int>(key.second), kind);
      }
    }
  }
}

void Activity::spread_from_writes() {
  for (const Instruction* access : accesses)
    if (access->has_any(writes) && carriers.contains(key_of(*access)))
      flows.trace(written_value(*access), useful);
}

bool Activity::has_companion(const Place& place) const {
  return place.type.is_float() && carriers.contains(storage_key(*place.storage()));
}

bool Activity::is_exposed(const Place& place) const {
  auto [op, id] = storage_key(*place.storage());
  return place.type.is_float() && !is_own_temporary(place) &&
         (op == Op::field ? find_companion(module, static_cast<int>(id), kind).has_value()
                          : op == Op::array && pairs.contains(id));
}

Flows Activity::flows_through_memory() const {
  Flows all = flows;
  for (const Instruction* access : accesses) all.add_access(*access);
  return all;
}

ValueSet Activity::influences() const {
  Flows all = flows_through_memory();
  ValueSet found;
  for (const Instruction* access : accesses)
    if (access->has_any(writes) && is_exposed(accessed_place(*access)))
      all.trace(written_value(*access), found);
  // The result is then the loss.
  if (found.empty())
    for (const Instruction* access : accesses)
      if (stores_result(access)) all.trace(written_value(*access), found);
  return found;
}

bool Activity::takes_part(const Instruction& instruction) const {
  if (is_deactivation(instruction)) return true;
  if (is_place_access(instruction) && instruction.has_any(writes))
    return has_companion(accessed_place(instruction));
  return std::ranges::any_of(instruction.results, [&](const Value* result) { return is_active(result); });
}

}  // namespace tic::passes
