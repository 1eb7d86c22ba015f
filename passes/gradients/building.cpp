#include "passes/gradients/building.h"

namespace tic::passes {
using namespace ir;
namespace {

void visit_steps(Builder& b, const Part& part, Values& indices,
                 const std::function<void(const Reach&)>& visit) {
  if (indices.size() < part.steps.size()) {
    return b.for_range(b.word(0), b.word(part.steps[indices.size()].second), [&](Value* index) {
      indices.push_back(index);
      visit_steps(b, part, indices, visit);
      indices.pop_back();
    });
  }
  visit([&](Value* element) {
    for (size_t k = 0; k < indices.size(); ++k)
      element = b.make(Op::index, ref, {element, indices[k]}, {part.steps[k].first, part.steps[k].second});
    return b.member(element, part.offset);
  });
}

}  // namespace

Instruction& copy_owner(Builder& b, Cloner& cloner, const Instruction& owner,
                        const std::function<void(const Instruction&)>& copy_inner) {
  Instruction& copy = b.emit(owner.op, cloner(owner.operands), owner.immediates);
  copy.location = owner.location;
  for (size_t k = 0; k < owner.regions.size(); ++k) {
    const Region& inner = owner.regions[k];
    for (const Value* argument : inner.arguments)
      cloner.bind(argument, b.function.add_argument(copy.regions[k], argument->type));
    copy.regions[k].yields = b.inside(copy.regions[k], [&] {
      for (const Instruction* each : inner.body) copy_inner(*each);
      return cloner(inner.yields);
    });
  }
  for (const Value* result : owner.results) cloner.bind(result, b.function.add_result(copy, result->type));
  return copy;
}

void leave_out(Builder& builder, Cloner& cloner, const Instruction& instruction) {
  for (const Value* result : instruction.results) cloner.bind(result, builder.constant(result->type, 0));
}

Value* build_invariant(Builder& b, const Affine& sum, Type type, const Region& region,
                       const Current& current) {
  Region detached;

  Value* original = b.inside(detached, [&] { return build(b, sum, type); });
  Cloner outside(b, current);
  sum.all_values([&](Value* value) { return recompute(outside, region, value) != nullptr; });
  outside.splice(detached, {});
  return outside(original);
}

Value* name_again(Builder& builder, const Instruction& storage) {
  return builder.make(storage.op, ref, {}, storage.immediates);
}

Value* same_place_in(Builder& b, Value* storage, const Place& place, const Current& current) {
  Values indices;
  for (Value* index : place.indices) indices.push_back(current(index));
  Value* at = indices.empty() ? storage : b.element(storage, indices);
  for (const Instruction* step : place.steps)
    at = b.make(Op::index, ref, {at, current(step->index())}, step->immediates);
  return b.member(at, place.offset);
}

void for_each_scalar(Builder& builder, const Part& part, const std::function<void(const Reach&)>& visit) {
  Values indices;
  visit_steps(builder, part, indices, visit);
}

}  // namespace tic::passes
