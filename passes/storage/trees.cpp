#include "passes/storage/trees.h"

#include <algorithm>

#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
using Part = LayoutNode::Part;
namespace {

constexpr int64_t mebibyte = 1 << 20, cache_line = 64, cache_way = 4096;
// Below this many cells a field stays in cache whatever its layout.
constexpr int64_t min_planar_cells = 16;
// Other loops reach this many with a few shuffles.
constexpr int64_t max_whole_scalars = 4;
// What a lookup gains for each scalar after its first, where a loop along the field loses 1 for each.
constexpr int64_t lookup_gain = 4, inner_loop_weight = 8;
constexpr int max_index_length = 32;

// Atomics run lane by lane on the CPU, and then an element in one piece costs one cache line.
std::set<int64_t> fields_with_atomics(const Module& module) {
  std::set<int64_t> found;
  for (const Function* kernel : module.functions_of(FunctionKind::kernel)) {
    for (const Instruction* atomic : find_all(kernel->body, Op::atomic))
      if (const Instruction* field = place_of(atomic->reference()).root->made_by(Op::field))
        found.insert(field->id());
  }
  return found;
}

// Whether an index comes from memory, and not from the parallel loop's own.
bool is_looked_up(Value* index, const Region& body, int& budget) {
  if (!body.defines(*index) || index->argument_of == &body || --budget < 0) return false;
  if (index->argument_of != nullptr) return index->argument_of->owner->op == Op::loop && !as_counter(index);
  const Instruction& source = *index->definition;
  if (source.op == Op::load)
    return !is_invariant(*source.reference(), body) || place_of(source.reference()).local() != nullptr;
  return !source.has_any(pure) || std::ranges::any_of(source.operands, [&](Value* operand) {
    return is_looked_up(operand, body, budget);
  });
}

// The parallel loop's index does, and a counter that starts from memory may take the lanes instead.
bool moves_with_lanes(Value* value, const Region& body) {
  std::optional<Counter> counter = body.defines(*value) ? as_counter(value) : std::nullopt;
  return counter ? !is_invariant(*counter->first, body) : value == body.arguments.back();
}

// A lookup takes an element in one piece with a load or two, and from planes with a gather for each scalar.
std::set<int64_t> fields_looked_up(const Module& module) {
  std::map<int64_t, int64_t> gains;
  for (const Function* kernel : module.functions_of(FunctionKind::kernel)) {
    std::map<std::pair<const Field*, const Value*>, int> scalars;  // that are taken at an index
    walk(kernel->body, [&](const Instruction& access) {
      const Instruction* loop = is_place_access(access) ? access.enclosing(Op::parallel_for) : nullptr;
      Place place = loop != nullptr ? place_of(access.reference()) : Place();
      const Field* field = loop != nullptr ? field_of(place, module) : nullptr;
      if (field == nullptr || place.indices.size() != 1 || field->smallest_scalar != 4) return;
      int64_t weight = access.enclosing(Op::loop) != loop->enclosing(Op::loop) ? inner_loop_weight : 1;
      int budget = max_index_length;
      if (is_looked_up(place.indices[0], loop->body(), budget))
        gains[place.storage()->id()] += scalars[{field, place.indices[0]}]++ > 0 ? lookup_gain * weight : 0;
      else if (!affine_of(place.indices[0]).all_values([&](Value* term) {
                 return !moves_with_lanes(term, loop->body());
               }))
        gains[place.storage()->id()] -= weight;
    });
  }
  std::set<int64_t> found;
  for (auto [field, gain] : gains)
    if (gain > 0) found.insert(field);
  return found;
}

}  // namespace

TreeLayout::TreeLayout(Module& module) : module(module) {
  if (module.target.has_cpu_caches != 0) scattered = fields_with_atomics(module);
  if (module.target.has_cpu_caches != 0 || module.target.whole_element_bytes != 0)
    looked_up = fields_looked_up(module);
}

void TreeLayout::limit(const Size& size, const Size& factor, const std::string& name, Location location) {
  Size fits = is_at_most(size, module.target.tree_bytes / max(factor, 1));
  if (fits.is_constant() && fits.constant() != 0) return;
  std::string needs = " needs more than " + std::to_string((module.target.tree_bytes + 1) / mebibyte) +
                      " MiB, the most that ";
  std::string on_target = module.target.has_cpu_caches != 0 ? " on the CPU" : " on a GPU";
  if (fits.follows_arguments())
    launch_requirements.push_back(
        {fits, location, "for arrays of this size, this" + needs + "a launch may have" + on_target});
  else if (!fits.is_constant())
    module.require(fits, location, name + needs + "one buffer may have" + on_target);
  else
    throw SourceError(location, "this" + needs + "one field or layout tree may have" + on_target +
                                    "; split it into several, or give its pointer nodes a capacity");
}

Size TreeLayout::times(const Size& a, const Size& b, const Block& block) {
  limit(a, b, block.fields.empty() ? "a node" : "'" + module.fields[block.fields[0]].name + "'",
        block.location);
  return a * b;
}

// Adds an outermost row-major level to each field of the block, and returns its size in units.
Size TreeLayout::add_level(const Block& block, const Sizes& extents, Size unit) {
  Placement::Level level{extents, extents};
  for (size_t axis = extents.size(); axis-- > 0;) {
    level.strides[axis] = unit;
    unit = times(unit, extents[axis], block);
  }
  for (int id : block.fields) {
    auto& levels = module.fields[id].placement.levels;
    levels.insert(levels.begin(), level);
  }
  return unit;
}

Block TreeLayout::whole_element(int id, Location location) const {
  return {module.fields[id].element_size, module.fields[id].element_alignment, {id}, location};
}

Block TreeLayout::planes_of(int id, const Sizes& extents, bool may_pad, Location location) {
  Block block = whole_element(id, location);
  // 0 planes would mean that elements are whole.
  Size cells = max(add_level(block, extents, 1), 1);
  if (may_pad) {
    cells = round_up(cells, cache_line / 4);
    if (module.target.has_cpu_caches != 0)
      cells += select(is_equal(cells % (cache_way / 16), 0), 5 * cache_line / 4, Size(0));
  }
  module.fields[id].placement.planes = cells;
  block.size = times(block.size, cells, block);
  return block;
}

void TreeLayout::append(Block& block, const Block& next) {
  Size start = round_up(block.size, next.alignment);
  for (int id : next.fields) module.fields[id].placement.offset += start;
  block.alignment = std::max(block.alignment, next.alignment);
  block.fields.insert(block.fields.end(), next.fields.begin(), next.fields.end());
  block.size = times(start + next.size, 1, block);
}

// A node's cells, followed by the copies of it that split fields have.
Block TreeLayout::lay_out_node(int id) {
  const LayoutNode& node = module.nodes[id];
  Block block{.location = node.location};
  if (node.kind != NodeKind::dense) return block;  // what it holds is in pools
  for (auto [part, inner] : node.contents)
    if (part != Part::split_field)
      append(block, part == Part::child ? lay_out_node(inner) : whole_element(inner, node.location));
  block.size = add_level(block, node.extents, round_up(block.size, block.alignment));
  for (auto [part, inner] : node.contents)
    if (part == Part::split_field) append(block, planes_of(inner, node.extents, false, node.location));
  return block;
}

// A plane for each scalar makes neighbouring iterations touch neighbouring memory, on every target.
Block TreeLayout::lay_out_field(int id) {
  const Field& field = module.fields[id];
  Block block = whole_element(id, field.location);
  Size cells = 1;
  for (const Size& extent : field.shape) cells = times(cells, extent, block);
  bool stays_whole =
      (cells.is_constant() && cells.constant() < min_planar_cells) || looked_up.contains(id) ||
      (scattered.contains(id) && field.element_size <= max_whole_scalars * field.smallest_scalar);
  bool has_parts = field.element_size > std::max(field.smallest_scalar, module.target.whole_element_bytes);
  if (has_parts && !stays_whole) return planes_of(id, field.shape, true, field.location);
  if (has_parts && looked_up.contains(id))
    module.remark(field.location,
                  "kernels look up the elements of '" + field.name + "', so each lies in one piece");
  if (!field.shape.empty()) block.size = add_level(block, field.shape, block.size);
  block.size = times(block.size, 1, block);
  return block;
}

}  // namespace tic::passes
