#include <algorithm>

#include "passes/storage/storage.h"
#include "passes/storage/trees.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t tree_alignment = 256, cache_way = 4096, cache_gap = 3 * tree_alignment;

bool stands_alone(const Field& field) {
  return field.node == no_node && (field.role == FieldRole::pool || field.role == FieldRole::structure ||
                                   field.role == FieldRole::user || field.role == FieldRole::scratch ||
                                   field.role == FieldRole::shares);
}

bool has_large_locals(const Function* kernel) {
  int64_t bytes = 0;
  for (const Instruction* local : find_all(kernel->body, Op::local)) bytes += round_up(local->bytes(), 8);
  return bytes > max_private_bytes;
}

// Trees of a constant size come first, so that their addresses are constant too.
class Allocator {
 public:
  Allocator(Module& module, int64_t shared_buffer_bytes)
      : module(module), layout(module), shared_buffer_bytes(shared_buffer_bytes) {}

  void run() {
    module.buffers = {0};
    for (Field& field : module.fields) field.placement = {};
    for (auto [role, size] : {std::pair(FieldRole::seed, 8), std::pair(FieldRole::random_counter, 4),
                              std::pair(FieldRole::fault, 4), std::pair(FieldRole::result, 0),
                              std::pair(FieldRole::log, 4), std::pair(FieldRole::tables, 0)})
      append_to_first_buffer(module.fields[module.internal_field(role, size)], 8);
    for (int id = 0; id < std::ssize(module.fields); ++id)
      if (stands_alone(module.fields[id]) && !is_per_launch(module.fields[id])) add(layout.lay_out_field(id));
    for (int id = 0; id < std::ssize(module.nodes); ++id)
      if (module.nodes[id].parent == no_node) add(layout.lay_out_node(id));
    for (Size& used : module.buffers) used += module.target.margin_bytes;
    append_to_first_buffer(module.fields[module.internal_field(FieldRole::frame, 8)], tree_alignment);
    place_sized_by_settings();
    for (Function* kernel : module.functions_of(FunctionKind::kernel)) place_per_launch(*kernel);
  }

 private:
  void append_to_first_buffer(Field& field, int64_t alignment) {
    field.placement = {.base = round_up(module.buffers[0], alignment), .span = field.element_size};
    module.buffers[0] = round_up(field.placement.base + field.element_size, 8);
  }

  Size start_after(const Size& used, const Block& tree) const {
    int64_t margin = module.target.margin_bytes;
    return round_up(used.is_constant() ? Size(std::max(used.constant(), margin)) : used,
                    std::max(tree_alignment, tree.alignment));
  }

  int add_buffer() {
    module.buffers.emplace_back(0);
    return static_cast<int>(module.buffers.size()) - 1;
  }

  // Returns where the tree ends.
  Size put(const Block& tree, int buffer, const Size& base) {
    for (int id : tree.fields) {
      Placement& placement = module.fields[id].placement;
      placement.buffer = buffer;
      placement.base = base;
      placement.span = tree.size;
    }
    // No device makes an empty buffer.
    return round_up(base + max(tree.size, 1), 8);
  }

  void add(const Block& tree) {
    if (tree.fields.empty()) return;
    if (!tree.size.is_constant()) return sized_by_settings.push_back(tree);
    int64_t gap = module.target.has_cpu_caches != 0 && tree.size.constant() >= 16 * cache_way ? cache_gap : 0;
    auto found = std::ranges::find_if(module.buffers, [&](const Size& used) {
      return (start_after(used, tree) + gap + tree.size).constant() <= shared_buffer_bytes;
    });
    int buffer =
        found != module.buffers.end() ? static_cast<int>(found - module.buffers.begin()) : add_buffer();
    module.buffers[buffer] = put(tree, buffer, start_after(module.buffers[buffer], tree) + gap);
  }

  // A tree that has a buffer to itself starts at a constant address, and may be as large as the device
  // allows. So they share only where bindings are few, of which one is left for an array.
  void place_sized_by_settings() {
    int64_t first = std::ssize(module.buffers), limit = module.target.binding_limit;
    int64_t taken =
        first + 1 + (std::ranges::any_of(module.fields, is_per_launch) ? 1 : 0) +
        (std::ranges::any_of(module.functions_of(FunctionKind::kernel), has_large_locals) ? 1 : 0);
    int64_t allowed = limit == 0 ? INT64_MAX : std::max<int64_t>(limit - taken, 1);
    std::ranges::sort(sized_by_settings, {},
                      [](const Block& tree) { return std::pair(-tree.size.typical(), tree.fields[0]); });
    for (const Block& tree : sized_by_settings) {
      int64_t count = std::ssize(module.buffers) - first;
      auto emptiest =
          std::ranges::min_element(module.buffers.begin() + first, module.buffers.end(), {}, &Size::typical);
      bool shares =
          count >= allowed && (start_after(*emptiest, tree) + tree.size).typical() <= shared_buffer_bytes;
      int buffer = shares ? static_cast<int>(emptiest - module.buffers.begin()) : add_buffer();
      int64_t gap = module.target.has_cpu_caches != 0 ? count * cache_gap % cache_way : 0;
      module.buffers[buffer] =
          put(tree, buffer, start_after(module.buffers[buffer], tree) + gap) + module.target.margin_bytes;
      if (shares)
        layout.limit(module.buffers[buffer], 1,
                     "the buffer that '" + module.fields[tree.fields[0]].name + "' shares with other fields",
                     tree.location);
    }
  }

  // Launches take turns, so all kernels share one buffer, which grows.
  void place_per_launch(Function& kernel) {
    std::set<int64_t> used;
    for (const Instruction* field : find_all(kernel.body, Op::field))
      if (is_per_launch(module.fields[field->id()])) used.insert(field->id());
    // An image form has the setup of its kernel.
    if (used.empty() || kernel.image_form_of) return;
    if (!growing_buffer) growing_buffer = add_buffer();
    int buffer = *growing_buffer;
    module.buffers[buffer] = 8;
    Size end = 0;
    for (int64_t id : used) {
      Block tree = layout.lay_out_field(static_cast<int>(id));
      end = put(tree, buffer, start_after(end, tree));
      layout.limit(end, 1, "", tree.location);
    }
    kernel.setup.reserved = {buffer, end + module.target.margin_bytes};
    for (const Requirement& requirement : std::exchange(layout.launch_requirements, {}))
      kernel.require(requirement);
  }

  Module& module;
  TreeLayout layout;
  int64_t shared_buffer_bytes;
  std::vector<Block> sized_by_settings;
  std::optional<int> growing_buffer;
};

}  // namespace

bool assign_storage(Module& module) {
  const TargetTraits& target = module.target;
  if (target.small_buffer_bytes != 0) {
    constexpr int64_t left_for_frame = 1 << 20;
    std::vector<Requirement> before = module.requirements;
    Allocator(module, target.small_buffer_bytes - left_for_frame).run();
    if (std::ssize(module.buffers) <= target.small_buffers &&
        std::ranges::max(module.buffers, {}, &Size::typical).typical() <= target.small_buffer_bytes)
      return true;
    module.requirements = before;
  }
  Allocator(module, target.shared_buffer_bytes).run();
  return true;
}

}  // namespace tic::passes
