#include "passes/gradients/flows.h"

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
  if (access.op == Op::update) return access.regions[0].yields[0];
  return access.has_any(writes) ? access.operands.back() : nullptr;
}

bool is_sum(const Instruction& access) {
  return access.op == Op::atomic &&
         (access.immediate_op(0) == Op::fadd || access.immediate_op(0) == Op::fsub);
}

StorageKey key_of(const Instruction& access) { return storage_key(*accessed_place(access).storage()); }

void Flows::connect(const Value* source, const Value* target) {
  if (source->is_constant()) return;
  onward.emplace(source, target);
  back.emplace(target, source);
}

void Flows::add(const Instruction& instruction) {
  for_each_flow(instruction, [&](const Value* source, const Value* target) { connect(source, target); });
}

void Flows::add_access(const Instruction& access) {
  Place place = accessed_place(access);
  auto& parts = first_accesses[storage_key(*place.storage())];
  auto [entry, is_new] = parts.emplace(part_of(place), &access);
  const Value* memory = entry->second->operands[0];
  if (access.has_any(writes)) connect(written_value(access), memory);
  if (access.has_any(reads)) connect(memory, access.result());
  if (!is_new) return;
  for (const auto& [part, other] : parts) {
    // Two parts without run-time steps are different scalars.
    if (other == &access || (part.steps.empty() && place.steps.empty()) ||
        !may_share_scalar(place, accessed_place(*other)))
      continue;
    connect(memory, other->operands[0]);
    connect(other->operands[0], memory);
  }
}

const Value* Flows::cell_of(const Instruction& access) const {
  return first_accesses.at(key_of(access)).at(part_of(accessed_place(access)))->operands[0];
}

void Flows::spread(const Value* from, ValueSet& reached, const Filter& enters) const {
  search(onward, from, reached, enters);
}

void Flows::trace(const Value* from, ValueSet& reached, const Filter& enters) const {
  search(back, from, reached, enters);
}

Flows::Neighbours Flows::neighbours(const Edges& edges, const Value* value) {
  auto [first, end] = edges.equal_range(value);
  return std::views::values(std::ranges::subrange(first, end));
}

void Flows::search(const Edges& edges, const Value* from, ValueSet& reached, const Filter& enters) {
  for (std::vector<const Value*> pending{from}; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    if (!reached.insert(value).second) continue;
    for (const Value* next : neighbours(edges, value))
      if (!enters || enters(next)) pending.push_back(next);
  }
}

}  // namespace tic::passes
