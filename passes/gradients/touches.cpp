#include "passes/gradients/touches.h"

#include <algorithm>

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

Part part_of(const Place& place) {
  Part part{place.offset, place.type, {}};
  for (const Instruction* step : place.steps)
    part.steps.emplace_back(step->immediates[0], step->immediates[1]);
  return part;
}

bool may_feed(const Touch& write, const Touch& read) {
  if (write.unit != read.unit) return false;
  if (read.is_structure) return true;
  return write.is_structure ? is_deactivation(*write.instruction) : may_share_scalar(write.place, read.place);
}

Touches::Touches(const Function& kernel) : module(kernel.module), changeable(module.nodes.size()) {
  for (int node = 0; node < std::ssize(module.nodes); ++node)
    if (module.nodes[node].kind != NodeKind::dense) changeable[root_of(module.nodes, node)] = true;
  walk(kernel.body, [&](const Instruction& instruction) {
    if (!is_deactivation(instruction)) return;
    int node = field_of(place_of(instruction.operands[0]), module)->node;
    if (node != no_node) changeable[root_of(module.nodes, node)] = true;
  });
}

std::optional<Touch> Touches::of(const Instruction& instruction) const {
  bool is_structure = is_structure_op(instruction);
  if (!is_structure && !is_place_access(instruction)) return std::nullopt;
  Place place = is_structure ? place_of(instruction.operands[0]) : accessed_place(instruction);
  Unit unit{storage_key(*place.storage())};
  if (const Field* field = field_of(place, module); field != nullptr && field->node != no_node) {
    size_t root = root_of(module.nodes, field->node);
    if (root < changeable.size() && changeable[root]) unit.key = {Op::save_tree, root};
  }
  if (is_structure && !unit.is_tree()) return std::nullopt;
  return Touch{&instruction, unit, std::move(place), is_structure};
}

bool Touches::is_read(const Instruction& instruction) {
  return is_structure_op(instruction) ? !instruction.results.empty() : instruction.has_any(reads);
}

bool Touches::is_write(const Instruction& instruction) {
  return is_structure_op(instruction) ? instruction.results.empty() || instruction.op == Op::extend_list
                                      : instruction.has_any(writes);
}

std::vector<Touch> Touches::writes_in(const Instruction& instruction) const {
  std::vector<Touch> found;
  walk_from(instruction, [&](const Instruction& each) {
    std::optional<Touch> touch = is_write(each) ? of(each) : std::nullopt;
    if (touch && !(touch->place.local() != nullptr && declares(instruction, *touch->place.root)))
      found.push_back(std::move(*touch));
  });
  return found;
}

bool declares(const Instruction& instruction, const Value& value) {
  return std::ranges::any_of(instruction.regions, [&](const Region& inner) { return inner.defines(value); });
}

std::pair<Value*, int64_t> split_shift(Value* index) {
  const Instruction* sum = index->made_by(Op::add);
  if (sum == nullptr || !sum->operands[1]->is_constant()) return {index, 0};
  return {sum->operands[0], sum->operands[1]->signed_bits()};
}

std::optional<int64_t> extent_of(const Instruction& loop, size_t axis) {
  const Value *low = loop.operands[axis], *high = loop.operands[axis + loop.regions[0].arguments.size()];
  if (!low->is_constant() || !high->is_constant()) return std::nullopt;
  return high->signed_bits() - low->signed_bits();
}

bool covers_storage(const Place& write, const Instruction& loop, const Module& module) {
  if (write.indices != loop.regions[0].arguments) return false;
  const Field* field = field_of(write, module);
  for (size_t axis = 0; axis < write.indices.size(); ++axis) {
    const Instruction* extent = loop.operands[write.indices.size() + axis]->made_by(Op::extent);
    bool is_whole = field != nullptr ? extent_of(loop, axis) == field->shape[axis]
                                     : extent != nullptr && extent->operands[0] == write.root;
    if (!is_whole) return false;
  }
  return true;
}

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

Value* same_place_in(Builder& b, Value* storage, const Place& place,
                     const std::function<Value*(Value*)>& current) {
  Values operands{storage};
  for (Value* index : place.indices) operands.push_back(current(index));
  Value* at = place.indices.empty() ? storage : b.make(Op::element, ref, operands);
  for (const Instruction* step : place.steps)
    at = b.make(Op::index, ref, {at, current(step->operands[1])}, step->immediates);
  return b.member(at, place.offset);
}

void for_each_scalar(Builder& builder, const Part& part, const std::function<void(const Reach&)>& visit) {
  Values indices;
  visit_steps(builder, part, indices, visit);
}

void for_each_index(Builder& b, const Values& extents, const std::function<void(const Values&)>& body) {
  if (extents.empty()) return body({});
  Region& inner = b.emit(Op::parallel_for, joined(Values(extents.size(), b.word(0)), extents)).regions[0];
  while (inner.arguments.size() < extents.size()) b.function.add_argument(inner, i32);
  b.inside(inner, [&] { body(inner.arguments); });
}

}  // namespace tic::passes
