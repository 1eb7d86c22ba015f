#include <algorithm>
#include <set>

#include "passes/analysis/place.h"
#include "passes/lower/lower.h"
#include "passes/lower/support.h"

namespace tic::passes {
using namespace ir;
namespace {

struct StorageRules {
  const char* target;
  int64_t shared_buffer_limit;  // trees share a buffer up to this size; a larger tree has its own
  int64_t tree_limit;
  bool
      for_caches;  // keep large trees and planes out of each other's cache sets, and scattered elements whole
};

constexpr int64_t mebibyte = 1 << 20, cache_line = 64, tree_alignment = 256, cache_way = 4096;
constexpr StorageRules cpu_rules{"the CPU", INT64_MAX, int64_t{1} << 40, true};
// Every Vulkan device can bind 128 MiB; some of that is left for the frame. Shaders address with 31 bits.
constexpr StorageRules gpu_rules{"a GPU", 124 * mebibyte, INT32_MAX, false};
// OpenGL 4.3 promises only 16 MiB, but real drivers allow far more, and bindings are few.
constexpr StorageRules smallest_opengl_rules{"a GPU", 15 * mebibyte, INT32_MAX, false};
constexpr int64_t smallest_opengl_buffer = 16 * mebibyte;
constexpr size_t max_small_opengl_buffers = 6;
constexpr StorageRules cuda_rules{"a GPU", INT64_MAX, int64_t{1} << 40, false};
// Below this many cells a field stays in cache whatever its layout.
constexpr int64_t min_planar_cells = 16;
// Other loops reach this many with a few shuffles.
constexpr int64_t max_whole_scalars = 4;

bool stands_alone(const Field& field) {
  return field.role == FieldRole::pool || field.role == FieldRole::structure ||
         ((field.role == FieldRole::user || field.role == FieldRole::scratch) && field.node == no_node);
}

// Atomics run lane by lane on the CPU, and then an element in one piece costs one cache line.
std::set<int64_t> fields_with_atomics(const Module& module) {
  std::set<int64_t> found;
  for (const Function* kernel : module.functions_of(FunctionKind::kernel)) {
    for (const Instruction* atomic : find_all(kernel->body, Op::atomic))
      if (const Instruction* field = place_of(atomic->operands[0]).root->made_by(Op::field))
        found.insert(field->immediates[0]);
  }
  return found;
}

class Allocator {
 public:
  Allocator(Module& module, const StorageRules& rules) : module(module), rules(rules) {
    if (rules.for_caches) scattered = fields_with_atomics(module);
  }

  void run() {
    module.buffers = {0};
    for (Field& field : module.fields) field.placement = {};
    for (auto [role, size] : {std::pair(FieldRole::seed, 8), std::pair(FieldRole::random_counter, 4),
                              std::pair(FieldRole::fault, 4), std::pair(FieldRole::result, 0),
                              std::pair(FieldRole::log, 4), std::pair(FieldRole::tables, 0)})
      append_to_first_buffer(module.fields[module.internal_field(role, size)], 8);
    for (int id = 0; id < std::ssize(module.fields); ++id)
      if (stands_alone(module.fields[id])) place_alone(id);
    for (int id = 0; id < std::ssize(module.nodes); ++id) {
      if (module.nodes[id].parent != no_node) continue;
      Block tree = lay_out({.part = LayoutNode::Part::child, .id = id});
      allocate(tree, module.nodes[id].location);
    }
    append_to_first_buffer(module.fields[module.internal_field(FieldRole::frame, 8)], tree_alignment);
  }

 private:
  // Some fields, laid out relative to a start that is not yet known.
  struct Block {
    int64_t size = 0, alignment = 1;
    std::vector<int> fields;
  };

  void append_to_first_buffer(Field& field, int64_t alignment) {
    field.placement = {.base = round_up(module.buffers[0], alignment), .span = field.element_size};
    module.buffers[0] = round_up(field.placement.base + field.element_size, 8);
  }

  int64_t times(int64_t a, int64_t b, Location location) const {
    if (b != 0 && a > rules.tree_limit / b)
      throw SourceError(location,
                        "this needs more than " + std::to_string((rules.tree_limit + 1) / mebibyte) +
                            " MiB, the most that one field or layout tree may have on " + rules.target +
                            "; split it into several, or give its pointer nodes a capacity");
    return a * b;
  }

  // Adds an outermost row-major level to each field of the block, and returns its size in units.
  int64_t add_level(const Block& block, const std::vector<int64_t>& extents, int64_t unit,
                    Location location) {
    Placement::Level level{extents, extents};
    for (size_t axis = extents.size(); axis-- > 0;) {
      level.strides[axis] = unit;
      unit = times(unit, extents[axis], location);
    }
    for (int id : block.fields) {
      auto& levels = module.fields[id].placement.levels;
      levels.insert(levels.begin(), level);
    }
    return unit;
  }

  Block whole_element(int id) const {
    return {module.fields[id].element_size, module.fields[id].element_alignment, {id}};
  }

  Block planes_of(int id, const std::vector<int64_t>& extents, bool may_pad, Location location) {
    Block block = whole_element(id);
    int64_t cells = add_level(block, extents, 1, location);
    if (may_pad) {
      cells = round_up(cells, cache_line / 4);
      if (rules.for_caches && cells % (cache_way / 16) == 0) cells += 5 * cache_line / 4;
    }
    module.fields[id].placement.planes = cells;
    block.size = times(block.size, cells, location);
    return block;
  }

  void append(Block& block, const Block& next, Location location) {
    int64_t start = round_up(block.size, next.alignment);
    for (int id : next.fields) module.fields[id].placement.offset += start;
    block.size = times(start + next.size, 1, location);
    block.alignment = std::max(block.alignment, next.alignment);
    block.fields.insert(block.fields.end(), next.fields.begin(), next.fields.end());
  }

  // A node's cells, followed by the copies of it that split fields have.
  Block lay_out(LayoutNode::Content content) {
    if (content.part == LayoutNode::Part::field) return whole_element(content.id);
    const LayoutNode& node = module.nodes[content.id];
    Block block;
    if (node.kind != NodeKind::dense) return block;  // what it holds is in pools
    for (LayoutNode::Content inner : node.contents)
      if (inner.part != LayoutNode::Part::split_field) append(block, lay_out(inner), node.location);
    block.size = add_level(block, node.extents, round_up(block.size, block.alignment), node.location);
    for (LayoutNode::Content inner : node.contents)
      if (inner.part == LayoutNode::Part::split_field)
        append(block, planes_of(inner.id, node.extents, false, node.location), node.location);
    return block;
  }

  // A plane for each scalar makes neighbouring iterations touch neighbouring memory, on every target.
  void place_alone(int id) {
    const Field& field = module.fields[id];
    int64_t cells = 1;
    for (int64_t extent : field.shape) cells = times(cells, extent, field.location);
    bool stays_whole =
        scattered.contains(id) && field.element_size <= max_whole_scalars * field.smallest_scalar;
    if (field.element_size > field.smallest_scalar && cells >= min_planar_cells && !stays_whole)
      return allocate(planes_of(id, field.shape, true, field.location), field.location);
    Block block = whole_element(id);
    if (!field.shape.empty()) block.size = add_level(block, field.shape, block.size, field.location);
    allocate(block, field.location);
  }

  void allocate(const Block& tree, Location location) {
    if (tree.fields.empty()) return;
    int64_t gap = rules.for_caches && tree.size >= 16 * cache_way ? 3 * tree_alignment : 0;
    auto start_in = [&](int64_t used) {
      return round_up(used, std::max(tree_alignment, tree.alignment)) + gap;
    };
    auto buffer = std::ranges::find_if(module.buffers, [&](int64_t used) {
      return start_in(used) + tree.size <= rules.shared_buffer_limit;
    });
    if (buffer == module.buffers.end()) buffer = module.buffers.insert(buffer, 0);
    int64_t base = start_in(*buffer);
    *buffer = round_up(base + times(tree.size, 1, location), 8);
    for (int id : tree.fields) {
      Placement& placement = module.fields[id].placement;
      placement.buffer = static_cast<int>(buffer - module.buffers.begin());
      placement.base = base;
      placement.span = tree.size;
    }
  }

  Module& module;
  const StorageRules& rules;
  std::set<int64_t> scattered;
};

}  // namespace

bool assign_cpu_storage(Module& module) {
  Allocator(module, cpu_rules).run();
  return true;
}

bool assign_gpu_storage(Module& module) {
  Allocator(module, gpu_rules).run();
  return true;
}

bool assign_opengl_storage(Module& module) {
  Allocator(module, smallest_opengl_rules).run();
  if (module.buffers.size() > max_small_opengl_buffers ||
      std::ranges::max(module.buffers) > smallest_opengl_buffer)
    Allocator(module, gpu_rules).run();
  return true;
}

bool assign_cuda_storage(Module& module) {
  Allocator(module, cuda_rules).run();
  return true;
}

}  // namespace tic::passes
