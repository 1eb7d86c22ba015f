#include "passes/gradients/activity.h"

#include <algorithm>

#include "ir/builder.h"
#include "passes/gradients/companions.h"
#include "passes/gradients/rules.h"

namespace tic::passes {
using namespace ir;
namespace {

using Flows = std::multimap<const Value*, const Value*>;

void spread(const Value* from, const Flows& flows, std::unordered_set<const Value*>& reached) {
  for (std::vector<const Value*> pending{from}; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    if (!reached.insert(value).second) continue;
    for (auto [edge, end] = flows.equal_range(value); edge != end; ++edge) pending.push_back(edge->second);
  }
}

StorageKey key_of(const Instruction& access) { return storage_key(*accessed_place(access).storage()); }

}  // namespace

Value* written_value(const Instruction& access) {
  if (access.op == Op::update) return access.regions[0].yields[0];
  return access.has_any(writes) ? access.operands.back() : nullptr;
}

Activity::Activity(Module& module, const Region& root, Companion kind, const ArrayPairs& pairs)
    : kind(kind), module(module) {
  for (auto [slot, derivatives] : pairs) carriers.emplace(Op::array, slot);
  walk(root, [&](const Instruction& instruction) { note_flows(instruction); });
  spread_from_storage();
  spread_from_writes();
  walk(root, [&](const Instruction& instruction) {
    if (!takes_part(instruction)) return;
    for (const Instruction* at = &instruction; at != root.owner && working.insert(at).second;)
      at = at->parent->owner;
  });
}

void Activity::connect(const Values& sources, const Values& targets) {
  for (size_t k = 0; k < targets.size(); ++k) {
    if (!targets[k]->type.is_float() || sources[k]->is_constant()) continue;
    onward.emplace(sources[k], targets[k]);
    back.emplace(targets[k], sources[k]);
  }
}

void Activity::note_flows(const Instruction& instruction) {
  const Values& operands = instruction.operands;
  if (is_place_access(instruction)) {
    if (!accessed_place(instruction).type.is_float()) return;
    accesses.push_back(&instruction);
    auto [op, id] = key_of(instruction);
    if (op == Op::field && find_companion(module, static_cast<int>(id), kind)) carriers.emplace(op, id);
  } else if (instruction.op == Op::if_) {
    for (const Region& arm : instruction.regions) connect(arm.yields, instruction.results);
  } else if (instruction.op == Op::loop) {
    connect(operands, instruction.regions[0].arguments);
    connect(instruction.regions[0].yields, instruction.regions[0].arguments);
  } else if (instruction.op == Op::break_if) {
    connect(tail(operands, 1), instruction.parent->owner->results);
  } else {
    for (size_t k = 0; k < operands.size(); ++k)
      if (has_derivative(instruction, k)) connect({operands[k]}, instruction.results);
  }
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
        if (access->has_any(reads)) spread(access->result(), onward, varied);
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
      spread(written_value(*access), back, useful);
}

bool Activity::has_companion(const Place& place) const {
  return place.type.is_float() && carriers.contains(storage_key(*place.storage()));
}

bool Activity::takes_part(const Instruction& instruction) const {
  if (is_deactivation(instruction)) return true;
  if (is_place_access(instruction) && instruction.has_any(writes))
    return has_companion(accessed_place(instruction));
  return std::ranges::any_of(instruction.results, [&](const Value* result) { return is_active(result); });
}

}  // namespace tic::passes
