#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;
namespace {

bool has_a_first_element(const Place& place, const Module& module) {
  const Field* field = field_of(place, module);
  bool has_elements =
      field != nullptr ? std::ranges::all_of(field->shape, &Size::is_constant) : place.local() != nullptr;
  return has_elements &&
         std::ranges::all_of(place.steps, [](const Instruction* step) { return step->length() > 0; });
}

}  // namespace

bool redirect_guarded_reads(Function& function) {
  if (!contains_op(function.body, Op::guard)) return false;
  return expand_each(function, [&](Rewriter& b, const Instruction& load) {
    if (load.op != Op::load) return false;
    Place place = accessed_place(load);
    if (place.guard == nullptr || !has_a_first_element(place, function.module)) return false;
    Value* safe = place.root;
    for (size_t axis = 0; axis < place.indices.size(); ++axis)
      place.indices[axis] =
          b.select(place.guard, place.indices[axis], b.word(field_of(place, function.module)->origin[axis]));
    if (!place.indices.empty()) safe = b.element(safe, place.indices);
    for (const Instruction* step : place.steps)
      safe =
          b.make(Op::index, ref, {safe, b.select(place.guard, step->index(), b.word(0))}, step->immediates);
    Value* value = b.load(place.type, b.member(safe, place.offset));
    b.replace(load, {b.select(place.guard, value, b.constant(place.type, 0))});
    return true;
  });
}

}  // namespace tic::passes
