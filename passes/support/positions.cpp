#include "passes/support/positions.h"

#include "ir/arithmetic.h"

namespace tic::passes {
using namespace ir;

Position position_on(Builder& b, const Place& place, size_t axis, bool is_item) {
  const Field* field = field_of(place, b.function.module);
  if (field == nullptr) return {place.indices[axis], b.extent(place.root, static_cast<int64_t>(axis))};
  Int index(b, place.indices[axis]);
  if (field->origin[axis] != 0) index = index - field->origin[axis];
  if (!is_item || axis + 1 != place.indices.size()) return {index, b.word(field->shape[axis])};
  Values list = place.indices;
  list.back() = b.word(0);
  return {index, b.make(Op::list_length, i32, {b.element(place.root, list)})};
}

Value* is_in_bounds(Builder& b, const Place& place, const Doubts& doubts, bool is_item) {
  Truth inside(b, b.truth(true));
  for (size_t axis : doubts.axes) inside = inside & position_on(b, place, axis, is_item).is_in_range(b);
  for (size_t k : doubts.steps)
    inside = inside & Position{place.steps[k]->index(), b.word(place.steps[k]->length())}.is_in_range(b);
  return inside;
}

Value* is_in_bounds(Builder& b, const Place& place) {
  Doubts all;
  for (size_t axis = 0; axis < place.indices.size(); ++axis) all.axes.push_back(axis);
  for (size_t k = 0; k < place.steps.size(); ++k) all.steps.push_back(k);
  return is_in_bounds(b, place, all, false);
}

}  // namespace tic::passes
