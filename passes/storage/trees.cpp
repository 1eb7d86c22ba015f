#include "passes/storage/trees.h"

#include <algorithm>
#include <utility>

#include "passes/storage/habits.h"

namespace tic::passes {
using namespace ir;
using Part = LayoutNode::Part;
namespace {

constexpr int64_t mebibyte = 1 << 20, cache_line = 64, cache_way = 4096;
// Below this many cells a field stays in cache whatever its layout.
constexpr int64_t min_planar_cells = 16;
// Other loops reach this many with a few shuffles.
constexpr int64_t max_whole_scalars = 4;

// Columns and planes start on cache lines, and on the CPU in different cache sets.
Size padded(Size cells, const TargetTraits& target) {
  cells = round_up(cells, cache_line / 4);
  if (target.has_cpu_caches == 0) return cells;
  return cells + select(is_equal(cells % (cache_way / 16), 0), 5 * cache_line / 4, Size(0));
}

}  // namespace

TreeLayout::TreeLayout(Module& module) : module(module) {
  if (module.target.has_cpu_caches != 0) scattered = fields_with_atomics(module);
  if (module.target.has_cpu_caches != 0 && module.options.optimizes != 0) columns = axes_for_lanes(module);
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

// Adds an outermost level to each field of the block, and returns its size in units. It is row-major, but for
// an axis along which a field that stands alone is to lie.
Size TreeLayout::add_level(const Block& block, const Sizes& extents, Size unit,
                           std::optional<size_t> column) {
  Placement::Level level{extents, extents};
  if (column)
    level.strides[*column] = std::exchange(unit, times(unit, padded(extents[*column], module.target), block));
  for (size_t axis = extents.size(); axis-- > 0;)
    if (axis != column) level.strides[axis] = std::exchange(unit, times(unit, extents[axis], block));
  for (int id : block.fields) {
    auto& levels = module.fields[id].placement.levels;
    levels.insert(levels.begin(), level);
  }
  return unit;
}

Block TreeLayout::whole_element(int id, Location location) const {
  return {module.fields[id].element_size, module.fields[id].element_alignment, {id}, location};
}

Block TreeLayout::planes_of(int id, const Sizes& extents, Location location, std::optional<size_t> column) {
  Block block = whole_element(id, location);
  // 0 planes would mean that elements are whole.
  Size cells = max(add_level(block, extents, 1, column), 1);
  if (module.fields[id].node == no_node) cells = padded(cells, module.target);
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
    if (part == Part::split_field) append(block, planes_of(inner, node.extents, node.location));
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
  std::optional<size_t> column;
  // Lanes reach elements in one piece by their rows.
  if (auto chosen = columns.find(id); chosen != columns.end() && !(has_parts && stays_whole)) {
    column = chosen->second;
    if (field.role == FieldRole::user)
      module.remark(field.location, "the lanes go down axis " + std::to_string(*column) + " of '" +
                                        field.name + "', so on the CPU it lies along that axis");
  }
  if (has_parts && !stays_whole) return planes_of(id, field.shape, field.location, column);
  if (has_parts && looked_up.contains(id))
    module.remark(field.location,
                  "kernels look up the elements of '" + field.name + "', so each lies in one piece");
  if (!field.shape.empty()) block.size = add_level(block, field.shape, block.size, column);
  block.size = times(block.size, 1, block);
  return block;
}

}  // namespace tic::passes
