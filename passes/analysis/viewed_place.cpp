#include "passes/analysis/viewed_place.h"

#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;

std::optional<ViewedPlace> viewed_start_of(Value* view) {
  ViewedPlace place{};
  for (; view->made_by(Op::view) != nullptr; view = view->definition->reference())
    place.views.insert(place.views.begin(), view->definition);
  place.window = view->made_by(Op::window);
  return place.window != nullptr && !place.views.empty() ? std::optional(place) : std::nullopt;
}

std::optional<ViewedPlace> viewed_place_of(Value* reference) {
  Place in_item = place_of(reference);
  const Instruction* item = in_item.root->made_by(Op::pointee);
  std::optional<ViewedPlace> place = item != nullptr ? viewed_start_of(item->reference()) : std::nullopt;
  if (!place) return std::nullopt;
  place->position = item->index();
  place->offset = in_item.offset;
  place->steps = std::move(in_item.steps);
  return place;
}

std::vector<std::pair<Value*, int64_t>> terms_of(const ViewedPlace& place) {
  std::vector<std::pair<Value*, int64_t>> terms;
  terms.reserve(place.views.size() + 1 + place.steps.size());
  int64_t stride = place.window->stride();
  for (const Instruction* view : place.views)
    terms.emplace_back(view->index(), std::exchange(stride, view->stride()));
  if (place.position != nullptr) terms.emplace_back(place.position, stride);
  for (const Instruction* step : place.steps) terms.emplace_back(step->index(), step->stride());
  return terms;
}

}  // namespace tic::passes
