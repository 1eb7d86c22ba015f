#include "passes/gradients/analysis/flows.h"

#include "passes/gradients/rules.h"

namespace tic::passes {
using namespace ir;

void for_each_flow(const Instruction& instruction, const Edge& visit) {
  for_each_handover(instruction, [&](Value* source, Value* target) {
    if (target->type.is_float()) visit(source, target);
  });
  for (size_t k = 0; k < instruction.operands.size(); ++k)
    if (has_derivative(instruction, k)) visit(instruction.operands[k], instruction.result());
}

Value* written_value(const Instruction& access) {
  if (access.op == Op::update) return access.body().yields[0];
  return access.has_any(writes) ? access.value() : nullptr;
}

bool is_sum(const Instruction& access) {
  return access.op == Op::atomic && (access.combiner() == Op::fadd || access.combiner() == Op::fsub);
}

StorageKey key_of(const Instruction& access) { return storage_key(*accessed_place(access).storage()); }

void Flows::add(const Instruction& instruction) {
  for_each_flow(instruction, [&](const Value* source, const Value* target) { connect(source, target); });
}

void Flows::add_access(const Instruction& access) {
  Place place = accessed_place(access);
  auto& parts = first_accesses[storage_key(*place.storage())];
  auto [entry, is_new] = parts.emplace(part_of(place), &access);
  const Value* memory = entry->second->reference();
  if (access.has_any(writes)) connect(written_value(access), memory);
  if (access.has_any(reads)) connect(memory, access.result());
  if (!is_new) return;
  for (const auto& [part, other] : parts) {
    // Two parts without run-time steps are different scalars.
    if (other == &access || (part.steps.empty() && place.steps.empty()) ||
        !may_share_scalar(place, accessed_place(*other)))
      continue;
    connect(memory, other->reference());
    connect(other->reference(), memory);
  }
}

const Value* Flows::cell_of(const Instruction& access) const {
  return first_accesses.at(key_of(access)).at(part_of(accessed_place(access)))->reference();
}

}  // namespace tic::passes
