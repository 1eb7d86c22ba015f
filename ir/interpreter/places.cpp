// The field stage's elements, and the ops on the structure of their trees.
#include "ir/interpreter/machine.h"

namespace tic::ir::interpreter {
namespace {

int64_t cell_of(Reference reference, const Grid& grid) {
  return static_cast<int64_t>(offset_of(reference)) / grid.stride;
}

}  // namespace

const Grid& Machine::grid_of(const Step& step, Reference reference) {
  const Grid* grid = memory[reference & ~out_of_bounds].grid;
  if (grid == nullptr) trap(step, "the reference names no field or array");
  return *grid;
}

Reference Machine::element(const Step& step, Frame& frame) {
  const Values& operands = step.source->operands;
  Reference whole = frame.slots[step.a];
  const Storage& storage = memory[whole];
  if (storage.grid == nullptr) return whole | out_of_bounds;
  const Grid& grid = *storage.grid;
  if (grid.shape.size() + 1 != operands.size()) trap(step, "the storage has another rank");
  Coordinates coordinates{};
  uint64_t cell = 0;
  for (size_t axis = 0; axis < grid.shape.size(); ++axis) {
    int64_t coordinate = coordinates.at(axis) = frame.signed_lane(operands[axis + 1]) - grid.origin[axis];
    if (coordinate < 0 || coordinate >= grid.shape[axis]) return whole | out_of_bounds;
    cell = cell * grid.shape[axis] + coordinate;
  }
  if (storage.kind == Storage::Kind::sparse) cell = trees.cell_at(grid.node, coordinates);
  return whole + cell * grid.stride;
}

uint64_t Machine::describe(const Step& step, Reference reference) {
  if (static_cast<Described>(step.number) == Described::identity) return reference >> offset_bits;
  int node = grid_of(step, reference).node;
  return node != no_node && module.nodes[node].kind == NodeKind::dynamic ? 1 : 0;
}

void Machine::check_index(const Step& step, Frame& frame) {
  const Instruction* element = step.source->reference()->made_by(Op::element);
  if (element == nullptr) trap(step, "its operand is not an element");
  Reference reference = frame.slots[step.a];
  const Grid& grid = grid_of(step, reference);
  bool is_item = step.op == Op::check_index && grid.node != no_node &&
                 module.nodes[grid.node].kind == NodeKind::dynamic &&
                 module.fields[grid.id].role == FieldRole::user;
  bool is_in_shape = reference < out_of_bounds;
  if (has_failed() || (is_in_shape && (!is_item || trees.is_active(grid.node, cell_of(reference, grid)))))
    return;
  BadIndex bad{step.source->location, grid.is_array, grid.id};
  for (size_t axis = 0; axis < grid.shape.size() - (step.op == Op::check_list ? 1 : 0); ++axis) {
    bad.indices.push_back(static_cast<int32_t>(frame[element->operands[axis + 1]]));
    bad.limits.push_back(static_cast<int32_t>(grid.shape[axis]));
  }
  if (is_item)
    bad.limits.back() =
        is_in_shape ? static_cast<int32_t>(trees.list_length(grid.node, cell_of(reference, grid))) : 0;
  outcome.bad_index = std::move(bad);
}

bool Machine::activate(int node, int64_t cell) {
  std::optional<int> full = trees.activate(node, cell);
  if (full && !has_failed()) outcome.failed_check = {static_cast<uint32_t>(module.nodes[*full].full_message)};
  return !full;
}

// A loop learns only here, in its first iteration, that it is over a sparse node. That iteration is then
// skipped, and the loop starts again with the active cells.
bool Machine::visits(const Step& step, const Grid& grid, int64_t cell) {
  if (step.number == 0 || loop == nullptr || !is_sparse(module.nodes, grid.node))
    return trees.is_active(grid.node, cell);
  if (loop->cells) return true;
  loop->cells = trees.active_cells(grid.node);
  for (Coordinates& index : *loop->cells)
    for (size_t axis = 0; axis < grid.origin.size(); ++axis) index[axis] += grid.origin[axis];
  return false;
}

uint64_t Machine::use_structure(const Step& step, Reference reference, int64_t number) {
  constexpr uint64_t list_is_full = UINT32_MAX;
  if (reference >= out_of_bounds) {
    bad_access(step, reference);
    return step.op == Op::extend_list ? list_is_full : 0;
  }
  const Grid& grid = grid_of(step, reference);
  int node = grid.node;
  int64_t cell = cell_of(reference, grid);
  if (step.op == Op::visits) return visits(step, grid, cell) ? 1 : 0;
  if (step.op == Op::is_active) return trees.is_active(node, cell) ? 1 : 0;
  if (step.op == Op::activate) return activate(node, cell) ? 1 : 0;
  if (node == no_node) trap(step, memory.describe(reference) + " is in no tree");
  if (step.op == Op::save_tree || step.op == Op::load_tree) {
    if (number < 0 || number >= memory.sizes(module.sizes[step.source->copies()]))
      trap(step, "there is no such copy");
    Trees::CopyKey key(step.source->set(), number);
    step.op == Op::save_tree ? trees.save(node, key) : trees.load(node, key);
    return 0;
  }
  if (step.op == Op::deactivate || step.op == Op::deactivate_all) {
    Deactivation deactivation{node, step.op == Op::deactivate ? std::optional(cell) : std::nullopt};
    if (loop != nullptr)
      (loop->group != nullptr ? loop->group : loop)->deactivations.push_back(deactivation);
    else
      deactivate(deactivation);
    return 0;
  }
  if (module.nodes[node].kind != NodeKind::dynamic) trap(step, memory.describe(reference) + " has no lists");
  int64_t& length = trees.list_length(node, cell);
  if (step.op == Op::extend_list)
    return activate(node, cell) && length < grid.shape.back() ? length++ : list_is_full;
  if (step.op == Op::resize_list && number >= 0 && number <= grid.shape.back()) length = number;
  if (step.op == Op::clear_list) trees.clear_list(node, cell);
  return length;
}

void Machine::deactivate(const Deactivation& deactivation) {
  if (deactivation.cell)
    trees.deactivate(deactivation.node, *deactivation.cell);
  else
    trees.deactivate_all(deactivation.node);
}

}  // namespace tic::ir::interpreter
