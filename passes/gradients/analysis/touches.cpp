#include "passes/gradients/analysis/touches.h"

#include <algorithm>

#include "passes/analysis/sizes.h"

namespace tic::passes {
using namespace ir;

Part part_of(const Place& place) {
  Part part{place.offset, place.type, {}};
  for (const Instruction* step : place.steps) part.steps.emplace_back(step->stride(), step->length());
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
    int node = field_of(place_of(instruction.reference()), module)->node;
    if (node != no_node) changeable[root_of(module.nodes, node)] = true;
  });
}

std::optional<Touch> Touches::of(const Instruction& instruction) const {
  bool is_structure = is_structure_op(instruction);
  if (!is_structure && !is_place_access(instruction)) return std::nullopt;
  Place place = is_structure ? place_of(instruction.reference()) : accessed_place(instruction);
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

bool covers_storage(const Place& write, const Instruction& loop, const Module& module) {
  if (write.indices != ParallelLoop(loop).indices()) return false;
  Sizes shape = shape_around(write, module);
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (extent_of(loop, axis, module) != narrowed(shape[axis], i32)) return false;
  return true;
}

}  // namespace tic::passes
