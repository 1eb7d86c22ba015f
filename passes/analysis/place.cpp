#include "passes/analysis/place.h"

#include <algorithm>

#include "passes/analysis/affine.h"

namespace tic::passes {
using namespace ir;
namespace {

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
  for (const Instruction* step : steps) end += step->stride() * (step->length() - 1);
  return end;
}

Place place_of(Value* reference) {
  Place place{.root = reference};
  for (Instruction* step; (step = place.root->definition) != nullptr; place.root = step->reference()) {
    if (step->op == Op::member)
      place.offset += step->offset();
    else if (step->op == Op::index)
      place.steps.push_back(step);
    else if (step->op == Op::element)
      place.indices = step->indices();
    else if (step->op == Op::guard)
      place.guard = step->condition();
    else
      break;
  }
  return place;
}

Place accessed_place(const Instruction& access) {
  Place place = place_of(access.reference());
  place.type = Access(access).type();
  return place;
}

const Field* field_of(const Place& place, const Module& module) {
  const Instruction* root = place.root->made_by(Op::field);
  return root != nullptr ? &module.fields[root->id()] : nullptr;
}

StorageKey storage_key(const Instruction& storage) {
  return {storage.op, storage.has_any(pure) ? storage.id() : storage.result()->id};
}

bool may_share_scalar(const Place& a, const Place& b) {
  // Memory keeps its type: the front end turns the other readings of it into work on bits.
  if (a.type != b.type) return false;
  if (a.storage() == nullptr || b.storage() == nullptr) return true;
  return storage_key(*a.storage()) == storage_key(*b.storage()) && a.offset < b.offset_end() &&
         b.offset < a.offset_end();
}

bool may_alias(const Place& a, const Place& b) {
  if (!may_share_scalar(a, b)) return false;
  if (a.storage() == nullptr || b.storage() == nullptr) return true;
  for (size_t axis = 0; axis < std::min(a.indices.size(), b.indices.size()); ++axis)
    if (constant_difference(a.indices[axis], b.indices[axis]).value_or(0) != 0) return false;
  return true;
}

bool must_alias(const Place& a, const Place& b) {
  auto same_step = [](const Instruction* x, const Instruction* y) {
    return x->index() == y->index() && x->stride() == y->stride();
  };
  return a.offset == b.offset && a.type == b.type && a.indices == b.indices && a.guard == b.guard &&
         a.storage() != nullptr && b.storage() != nullptr &&
         storage_key(*a.storage()) == storage_key(*b.storage()) &&
         std::ranges::equal(a.steps, b.steps, same_step);
}

bool is_list_item(const Place& place, const Module& module) {
  const Field* field = field_of(place, module);
  return field != nullptr && field->role == FieldRole::user && field->node != no_node &&
         module.nodes[field->node].kind == NodeKind::dynamic && place.indices.size() == field->shape.size();
}

bool is_always_in_bounds(const Place& place, const Module& module) {
  if (!place.steps.empty() || place.offset < 0) return false;
  if (const Instruction* local = place.local()) return place.offset_end() <= local->bytes();
  const Instruction* root = place.root->made_by(Op::field);
  if (root == nullptr) return false;
  const Field& field = module.fields[root->id()];
  if (is_list_item(place, module)) return false;
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    int64_t from_origin = place.indices[axis]->signed_bits() - field.origin[axis];
    if (!place.indices[axis]->is_constant() || !field.shape[axis].is_constant() || from_origin < 0 ||
        from_origin >= field.shape[axis].constant())
      return false;
  }
  return place.offset_end() <= field.element_size;
}

bool is_invariant(const Value& value, const Region& region) {
  int budget = 256;
  return is_invariant(value, region, budget);
}

}  // namespace tic::passes
