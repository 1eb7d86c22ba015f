#include "passes/analysis/place.h"

#include <algorithm>

#include "ir/builder.h"

namespace tic::passes {
using namespace ir;
namespace {

// Splits a value into base + constant; the base of a constant is null.
std::pair<const Value*, uint64_t> split_constant(const Value* value) {
  if (value->is_constant()) return {nullptr, value->bits};
  const Instruction* sum = value->made_by(Op::add);
  if (sum != nullptr && sum->operands[1]->is_constant()) return {sum->operands[0], sum->operands[1]->bits};
  return {value, 0};
}

bool always_differ(const Value* a, const Value* b) {
  auto [base_a, constant_a] = split_constant(a);
  auto [base_b, constant_b] = split_constant(b);
  return base_a == base_b && constant_a != constant_b;
}

// A long kernel writes the same few places again and again. Looking back only a little keeps this linear.
void add_if_new(std::vector<Place>& places, const Place& place) {
  constexpr size_t recent = 16;
  auto is_same = [&](const Place& known) {
    return must_alias(known, place) && known.offset_end() == place.offset_end();
  };
  if (std::none_of(places.end() - std::min(recent, places.size()), places.end(), is_same))
    places.push_back(place);
}

bool is_invariant(const Value& value, const Region& region, int& budget) {
  if (!region.defines(value)) return true;
  if (--budget < 0 || value.definition == nullptr || !value.definition->has_any(pure)) return false;
  return std::ranges::all_of(value.definition->operands,
                             [&](const Value* operand) { return is_invariant(*operand, region, budget); });
}

}  // namespace

Instruction* Place::storage() const {
  return root->definition != nullptr && root->definition->has_any(ir::storage) ? root->definition : nullptr;
}

int64_t Place::offset_end() const {
  int64_t end = offset + type.bytes();
  for (const Instruction* step : steps) end += step->immediates[0] * (step->immediates[1] - 1);
  return end;
}

Place place_of(Value* reference) {
  Place place{.root = reference};
  for (Instruction* step; (step = place.root->definition) != nullptr; place.root = step->operands[0]) {
    if (step->op == Op::member)
      place.offset += step->immediates[0];
    else if (step->op == Op::index)
      place.steps.push_back(step);
    else if (step->op == Op::element)
      place.indices = tail(step->operands, 1);
    else
      break;
  }
  return place;
}

Place accessed_place(const Instruction& access) {
  Place place = place_of(access.operands[0]);
  place.type = (access.op == Op::store ? access.operands[1] : access.result())->type;
  return place;
}

const Field* field_of(const Place& place, const Module& module) {
  const Instruction* root = place.root->made_by(Op::field);
  return root != nullptr ? &module.fields[root->immediates[0]] : nullptr;
}

StorageKey storage_key(const Instruction& storage) {
  return {storage.op, storage.has_any(pure) ? storage.immediates[0] : storage.result()->id};
}

bool may_share_scalar(const Place& a, const Place& b) {
  // The language has no unions or casts of references, so memory keeps its type.
  if (a.type != b.type) return false;
  if (a.storage() == nullptr || b.storage() == nullptr) return true;
  return storage_key(*a.storage()) == storage_key(*b.storage()) && a.offset < b.offset_end() &&
         b.offset < a.offset_end();
}

bool may_alias(const Place& a, const Place& b) {
  if (!may_share_scalar(a, b)) return false;
  if (a.storage() == nullptr || b.storage() == nullptr) return true;
  for (size_t axis = 0; axis < std::min(a.indices.size(), b.indices.size()); ++axis)
    if (always_differ(a.indices[axis], b.indices[axis])) return false;
  return true;
}

bool must_alias(const Place& a, const Place& b) {
  auto same_step = [](const Instruction* x, const Instruction* y) {
    return x->operands[1] == y->operands[1] && x->immediates[0] == y->immediates[0];
  };
  return a.offset == b.offset && a.type == b.type && a.indices == b.indices && a.storage() != nullptr &&
         b.storage() != nullptr && storage_key(*a.storage()) == storage_key(*b.storage()) &&
         std::ranges::equal(a.steps, b.steps, same_step);
}

bool is_always_in_bounds(const Place& place, const Module& module) {
  if (!place.steps.empty() || place.offset < 0) return false;
  if (const Instruction* local = place.local()) return place.offset_end() <= local->immediates[0];
  const Instruction* root = place.root->made_by(Op::field);
  if (root == nullptr) return false;
  const Field& field = module.fields[root->immediates[0]];
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    int64_t from_origin = place.indices[axis]->signed_bits() - field.origin[axis];
    if (!place.indices[axis]->is_constant() || from_origin < 0 || from_origin >= field.shape[axis])
      return false;
  }
  return place.offset_end() <= field.element_size;
}

Writes::Writes(const Instruction& instruction) {
  auto note = [&](const Instruction& inner) {
    if (inner.op == Op::call || inner.op == Op::call_indirect || is_deactivation(inner)) anything = true;
    if (inner.op == Op::differentiate) differentiates = true;
    if (!is_place_access(inner) || !inner.has_any(writes)) return;
    Place place = accessed_place(inner);
    if (place.storage() == nullptr)
      anything = true;
    else
      add_if_new(places[storage_key(*place.storage())], place);
  };
  note(instruction);
  for (const Region& region : instruction.regions) walk(region, note);
}

bool Writes::may_change(const Place& place) const {
  if (anything || differentiates || place.storage() == nullptr) return true;
  auto found = places.find(storage_key(*place.storage()));
  return found != places.end() &&
         std::ranges::any_of(found->second, [&](const Place& written) { return may_alias(written, place); });
}

bool is_invariant(const Value& value, const Region& region) {
  int budget = 256;
  return is_invariant(value, region, budget);
}

}  // namespace tic::passes
