#include "passes/analysis/bounds.h"

namespace tic::passes {
using namespace ir;

Bounds::Bounds(Function& function) : function(function) {
  for (const Field& field : function.module.fields) {
    for (const Size& extent : field.shape) {
      const Formula* narrow = !extent.is_constant() && extent.formula()->op == Op::sext
                                  ? extent.formula()->operands[0].formula()
                                  : nullptr;
      if (narrow != nullptr && narrow->op == Op::setting) ranges.extent_settings.insert(narrow->immediate);
    }
  }
  walk(function.body, [&](const Instruction& each) {
    if (each.op == Op::setting || each.op == Op::size)
      sizes.emplace(Meaning(each.op, each.result()->type, each.id(), 0), each.result());
    if (const Instruction* array = each.op == Op::extent ? each.reference()->made_by(Op::array) : nullptr)
      sizes.emplace(Meaning(Op::extent, i32, array->id(), each.axis()), each.result());
  });
}

Doubts Bounds::of_access(const Instruction& access) {
  Place place = place_of(access.reference());
  return of_place(access, place, is_place_access(access) && is_list_item(place, function.module));
}

Doubts Bounds::of_check(const Instruction& check) {
  if (check.op != Op::check_fixed) {
    Place place = place_of(check.reference());
    if (check.op == Op::check_list) place.indices.pop_back();
    return of_place(check, place, is_list_item(place, function.module));
  }
  Doubts doubts;
  Values indices = FixedIndices(check).indices(), extents = FixedIndices(check).extents();
  for (size_t axis = 0; axis < indices.size(); ++axis)
    if (!extents[axis]->is_constant() || !is_within(check, indices[axis], 0, extents[axis]->signed_bits()))
      doubts.axes.push_back(axis);
  return doubts;
}

Doubts Bounds::of_place(const Instruction& at, const Place& place, bool is_item) {
  Doubts doubts;
  const Field* field = field_of(place, function.module);
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    bool has_length = is_item && axis + 1 == place.indices.size();
    std::optional<Affine> extent = has_length ? std::nullopt : extent_at(at, place, axis);
    if (!extent || !is_within(at, place.indices[axis], field != nullptr ? field->origin[axis] : 0, *extent))
      doubts.axes.push_back(axis);
  }
  for (size_t k = 0; k < place.steps.size(); ++k)
    if (!is_within(at, place.steps[k]->index(), 0, place.steps[k]->length())) doubts.steps.push_back(k);
  return doubts;
}

bool Bounds::is_within(const Instruction& at, Value* index, Wide first, const Affine& extent) {
  Facts& facts = ranges.at(at);
  Affine position = facts.exact(index) - first;
  return facts.proves_at_most(0, position) && facts.proves_at_most(position + 1, extent);
}

// In terms of the values that the code has for it. The host sees to it that no extent wraps.
std::optional<Affine> Bounds::extent_at(const Instruction& at, const Place& place, size_t axis) {
  const Field* field = field_of(place, function.module);
  int64_t id = place.storage()->id();
  if (field == nullptr) {
    Value* extent = find_at(at, {Op::extent, i32, id, axis});
    return extent != nullptr ? std::optional(Affine::of_term(extent)) : std::nullopt;
  }
  if (field->shape[axis].is_constant()) return field->shape[axis].constant();
  auto [known, is_new] = field_extents.try_emplace({id, axis});
  if (is_new) {
    Builder b(function);
    known->second =
        affine_of(b.inside(function.create(Op::if_)->body(), [&] { return b.word(field->shape[axis]); }));
  }
  bool is_complete = true;
  std::optional<Affine> extent = known->second.with_each([&](const Value* part) {
    const Instruction& source = *part->definition;
    Value* same = source.operands.empty() ? find_at(at, {source.op, part->type, source.id(), 0}) : nullptr;
    is_complete &= same != nullptr;
    return same != nullptr ? Affine::of_term(same) : Affine();
  });
  return is_complete ? extent : std::nullopt;
}

Value* Bounds::find_at(const Instruction& at, const Meaning& meaning) const {
  constexpr int max_tried = 64;
  auto [each, end] = sizes.equal_range(meaning);
  for (int tried = 0; each != end && tried < max_tried; ++each, ++tried)
    if (each->second->definition->parent->contains(at)) return each->second;
  return nullptr;
}

}  // namespace tic::passes
