#include "instance/reload/reload.h"

#include <utility>

#include "bundle/settings.h"
#include "error.h"
#include "instance/reload/conversion.h"
#include "instance/reload/device_copy.h"
#include "log.h"

namespace tic::rt {
namespace {

std::span<const TicField* const> fields_of(const Bundle& bundle) {
  return {bundle.fields, bundle.field_count};
}
std::span<const TicNode* const> nodes_of(const Bundle& bundle) { return {bundle.nodes, bundle.node_count}; }

bool is_list(const TicField& field) { return field.node && field.node->kind == TIC_NODE_DYNAMIC; }

bool is_zero(std::span<const std::byte> bytes) {
  // Each byte equals the next, and the first is zero.
  return bytes.empty() ||
         (bytes[0] == std::byte{} && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

// Such as "field 'grid', at [3, -1]", as a kernel would index it.
std::string describe_place(const TicField& field, const Coordinates& at) {
  std::string text = concat("field '", field.name, "', at [");
  for (size_t i = 0; i < field.rank; ++i) {
    const size_t axis = field.format == TIC_FORMAT_NONE ? i : field.rank - 1 - i;
    text += concat(i == 0 ? "" : ", ", at[axis] + field.origin[axis]);
  }
  return text + "]";
}

// Empty if the elements of one can go into the other.
std::string mismatch(const TicField& from, const TicField* to) {
  if (!to) return "the field is gone";
  if (to->rank != from.rank) return concat("its rank has changed from ", from.rank, " to ", to->rank);
  const bool was_texture = from.format != TIC_FORMAT_NONE, is_texture = to->format != TIC_FORMAT_NONE;
  auto is_odd = [](const TicField& field) { return info_of(field.format).kind == FormatInfo::Kind::other; };
  if (was_texture && is_texture && from.format != to->format && (is_odd(from) || is_odd(*to)))
    return concat(format_name(from.format), " cannot become ", format_name(to->format));
  return was_texture == is_texture ? "" : was_texture ? "it is no longer a texture" : "it is now a texture";
}

// The cells of one level of one layer. It is empty if the field lacks that.
Box cells_of_level(const TicField& field, uint32_t level, uint32_t layer) {
  Box box = whole(field);
  if (field.format == TIC_FORMAT_NONE) return box;
  box.extents[0] = level < field.levels && layer < field.layers ? field.level_extent : 0;
  for (size_t axis = 0; axis < field.rank; ++axis)
    box.extents[axis] = extent_of_level(box.extents[axis], level);
  box.first[0] =
      layer * start_of_level(field.level_extent, field.levels) + start_of_level(field.level_extent, level);
  return box;
}

// The cells of `part` of `from` whose indices `room` of `to` also has.
Box common_cells(const TicField& from, const Box& part, const TicField& to, const Box& room) {
  Box box{from.rank};
  for (size_t axis = 0; axis < from.rank; ++axis) {
    const int64_t low = to.origin[axis] - from.origin[axis] + room.first[axis];
    const int64_t first = part.first[axis], end = first + part.extents[axis];
    box.first[axis] = std::clamp(low, first, end);
    box.extents[axis] = std::clamp(low + room.extents[axis], first, end) - box.first[axis];
  }
  return box;
}

Coordinates moved(Coordinates at, const TicField& from, const TicField& to) {
  for (size_t axis = 0; axis < from.rank; ++axis) at[axis] += from.origin[axis] - to.origin[axis];
  return at;
}

class Carrier {
 public:
  // What lies outside the new shapes is no loss to a resize, but any active cell that has no room is.
  Carrier(Instance& old, Instance& next, bool is_resize)
      : is_resize_(is_resize),
        old_instance_(old),
        new_instance_(next),
        old_bundle_(old.bundle()),
        new_bundle_(next.bundle()),
        old_(old.cells()),
        new_(next.cells(Writes::streamed)) {
    old_.reserve();
    new_.reserve();
  }

  // Gives what was lost.
  std::vector<std::string> run() && {
    for (const TicField* field : fields_of(old_bundle_)) carry_field(*field);
    // After the fields, so that empty blocks do not crowd data out of a pool.
    for (const TicNode* node : nodes_of(old_bundle_))
      if (node->is_sparse) carry_node(*node);
    new_.draft.commit();
    return std::move(losses_);
  }

 private:
  using Visitor = std::function<void(const Coordinates&, const std::byte* element)>;

  const TicField* successor(const TicField* field) const {
    return namesake(field, fields_of(old_bundle_), fields_of(new_bundle_));
  }
  const TicNode* successor(const TicNode* node) const {
    return namesake(node, nodes_of(old_bundle_), nodes_of(new_bundle_));
  }

  std::span<const std::byte> read_slab(const TicField& field, const Box& slab) {
    elements_.resize(slab.count() * field.type->size);
    old_.read(field, slab, elements_.data());
    return elements_;
  }

  // The active cells of a sparse field, or all of a dense one, of which it may skip zeros if told to.
  void for_each_cell(const TicField& field, const Box& box, bool skips_zeros, const Visitor& visit) {
    const size_t size = field.type->size;
    if (is_sparse(field)) {
      elements_.resize(size);
      return old_.for_each_active(field.node, box, [&](size_t payload, const Coordinates& at) {
        old_.read(field, payload, elements_.data());
        visit(at, elements_.data());
      });
    }
    for_each_slab(box, size, [&](const Box& slab) {
      if (is_zero(read_slab(field, slab)) && skips_zeros) return;
      Coordinates at = slab.first;
      for (size_t i = 0, count = slab.count(); i < count; ++i, slab.advance(at))
        visit(at, elements_.data() + i * size);
    });
  }

  // Gives whether the box holds data. With `counts_items`, so does a list's item of zero, as part of a
  // length.
  bool drop(const TicField& field, const Box& box, bool counts_items, std::string_view reason) {
    bool is_lost = false;
    for_each_cell(field, box, true, [&](const Coordinates& at, const std::byte* element) {
      if (is_lost || !(counts_items || holds_data(*field.type, element))) return;
      is_lost = true;
      losses_.push_back(concat(describe_place(field, at), ": ", reason));
    });
    return is_lost;
  }

  void drop_outside(const TicField& from, const TicField& to, Box rest, const Box& kept) {
    for (size_t axis = 0; axis < from.rank; ++axis) {
      Box below = rest, above = rest;
      below.extents[axis] = kept.first[axis] - rest.first[axis];
      rest.first[axis] = kept.first[axis];
      rest.extents[axis] = kept.extents[axis];
      above.first[axis] = kept.first[axis] + kept.extents[axis];
      above.extents[axis] -= above.first[axis] - below.first[axis];
      for (const Box& part : {below, above})
        if (drop(from, part, is_list(from) && is_list(to), "it is outside the new shape")) return;
    }
  }

  void convert(Conversion& conversion, const TicField& field, const Coordinates& at, const std::byte* from,
               std::byte* to) {
    conversion.apply(from, to);
    for (const std::string& loss : conversion.losses) losses_.push_back(describe_place(field, at) + loss);
    conversion.losses.clear();
    if (!new_code_ || new_code_->can_hold(to)) return;
    std::memset(to, 0, new_code_->positions.size() * scalar_size(new_code_->scalar));
    if (!std::exchange(has_overflowed_, true))
      losses_.push_back(
          concat(describe_place(field, at), ": its value does not fit ", new_code_->spelling()));
  }

  void fill_dense(const TicField& from, const TicField& to, const Box& kept, Conversion& conversion) {
    // Not on the CPU, where skipping zeros leaves their pages untouched.
    if (conversion.is_identity() && old_instance_.device().is_gpu() &&
        copy_on_device(old_instance_, from, kept, new_instance_, to, moved(kept.first, from, to)))
      return;
    std::vector<std::byte> converted;
    for_each_slab(kept, std::max(from.type->size, to.type->size), [&](Box slab) {
      std::span<const std::byte> elements = read_slab(from, slab);
      if (!conversion.is_identity() || new_code_) {
        converted.resize(slab.count() * to.type->size);
        Coordinates at = slab.first;
        for (size_t i = 0, count = slab.count(); i < count; ++i, slab.advance(at))
          convert(conversion, from, at, elements.data() + i * from.type->size,
                  converted.data() + i * to.type->size);
        elements = converted;
      }
      slab.first = moved(slab.first, from, to);
      // Memory that is never written may cost nothing.
      if (!is_zero(elements)) new_.write(to, slab, elements.data());
    });
  }

  // Active cells stay active. Of a dense field, only those that hold data are activated.
  void fill_sparse(const TicField& from, const TicField& to, const Box& kept, Conversion& conversion) {
    std::vector<std::byte> converted(to.type->size);
    bool is_full = false;
    auto carry_cells = [&](bool with_data) {
      for_each_cell(from, kept, conversion.is_identity(),
                    [&](const Coordinates& at, const std::byte* element) {
                      convert(conversion, from, at, element, converted.data());
                      if (holds_data(*to.type, converted.data()) != with_data) return;
                      if (const auto payload = new_.activate(to.node, moved(at, from, to)))
                        new_.write(to, *payload, converted.data());
                      else if (!std::exchange(is_full, true))
                        losses_.push_back(concat(describe_place(from, at), ": ", new_.describe_full_pool()));
                    });
    };
    // Zeros come last, so that they do not crowd data out of a pool.
    carry_cells(true);
    if (is_sparse(from)) carry_cells(false);
    new_.draft.commit();
  }

  void carry_field(const TicField& from) {
    const TicField* to = successor(&from);
    if (const std::string reason = mismatch(from, to); !reason.empty()) {
      drop(from, whole(from), false, reason);
      return;
    }
    Conversion conversion(old_bundle_, from, new_bundle_, *to);
    new_code_ = new_.code_of(*to);
    has_overflowed_ = false;
    for (uint32_t layer = 0; layer < from.layers; ++layer)
      for (uint32_t level = 0; level < from.levels; ++level)
        carry_part(from, cells_of_level(from, level, layer), *to, cells_of_level(*to, level, layer),
                   conversion);
  }

  void carry_part(const TicField& from, const Box& part, TicField to, const Box& room,
                  Conversion& conversion) {
    // The two boxes start at the same index of the texture.
    to.origin[0] += part.first[0] - room.first[0];
    const Box kept = common_cells(from, part, to, room);
    if (!is_resize_) drop_outside(from, to, part, kept);
    if (is_sparse(to))
      fill_sparse(from, to, kept, conversion);
    else
      fill_dense(from, to, kept, conversion);
  }

  // Whether each cell of `next` covers the same indices of everything under it as that cell of `node`.
  bool covers_the_same(const TicNode& node, const TicNode& next) const {
    for (const TicField* field : fields_of(old_bundle_)) {
      const TicField* to = field->node == &node ? successor(field) : nullptr;
      if (to && (to->node != &next || !std::ranges::equal(to->origin, field->origin))) return false;
    }
    return std::ranges::all_of(nodes_of(old_bundle_), [&](const TicNode* child) {
      if (child->parent != &node) return true;
      const TicNode* to = successor(child);
      return to && to->parent == &next && std::ranges::equal(to->extents, child->extents) &&
             covers_the_same(*child, *to);
    });
  }

  // The fields have brought their own cells. That leaves empty blocks, which are kept if they mean the same,
  // and the cells of a node with nothing under it, whose being active is their data.
  void carry_node(const TicNode& node) {
    const bool is_bare = std::ranges::count(fields_of(old_bundle_), &node, &TicField::node) == 0 &&
                         std::ranges::count(nodes_of(old_bundle_), &node, &TicNode::parent) == 0;
    const TicNode* next = successor(&node);
    if (next && next->rank != node.rank) next = nullptr;
    if (next && !next->is_sparse) return;
    if (!is_bare && (node.kind == TIC_NODE_DENSE || !next || !covers_the_same(node, *next))) return;
    bool is_lost = false;
    old_.for_each_active(&node, [&](size_t, const Coordinates& at) {
      const bool has_place =
          next && std::equal(next->shape, next->shape + next->rank, at.begin(), std::greater());
      if (has_place && new_.activate(next, at)) return;
      if (!(is_resize_ ? has_place : is_bare) || std::exchange(is_lost, true)) return;
      losses_.push_back(concat("the active cells of node '", node.name, "': ",
                               has_place ? new_.describe_full_pool()
                               : next    ? "some are outside the new shape"
                                         : "the node is gone, or has another rank"));
    });
  }

  bool is_resize_;
  Instance &old_instance_, &new_instance_;
  const Bundle &old_bundle_, &new_bundle_;
  Cells old_, new_;
  const Code* new_code_ = nullptr;  // these two are of the field that is being carried
  bool has_overflowed_ = false;
  std::vector<std::byte> elements_;
  std::vector<std::string> losses_;
};

// An enum goes by its enumerator's name.
TicSettingValue value_to_carry(const TicSetting& from, uint64_t bits, const TicSetting& to) {
  TicSettingValue value = value_of(from, bits);
  for (const Enumerator& old : internal(from.type).enumerators) {
    if (old.bits != static_cast<uint64_t>(value.integer)) continue;
    for (const Enumerator& next : internal(to.type).enumerators) {
      if (std::strcmp(old.name, next.name) == 0)
        return {to.name, to.type->scalar, static_cast<int64_t>(next.bits)};
    }
    fail(TIC_DATA_LOSS, "setting '", from.name, "': the enumerator '", old.name, "' is gone");
  }
  return value;
}

// Adds those that the new bundle cannot hold to `losses`.
Settings carry_settings(const Instance& old, const Bundle& bundle, std::vector<std::string>& losses) {
  Settings settings = bundle.values;
  for (const TicSetting* setting : std::span(old.bundle().settings, old.bundle().setting_count)) {
    if (!old.settings().is_given[setting->index]) continue;
    try {
      const uint64_t bits = old.settings().bits[setting->index];
      give_setting(bundle, value_to_carry(*setting, bits, find_setting(bundle, setting->name)), settings);
    } catch (const Error& error) {
      if (error.status != TIC_NOT_FOUND) losses.push_back(error.message);
    }
  }
  return settings;
}

// A kernel that the device cannot run, or a shader that its driver rejects, must show while the old code can
// still stay.
void prepare_successor(const Instance& old, Instance& next) {
  const std::span old_kernels(old.bundle().kernels, old.bundle().kernel_count);
  for (const TicKernel* kernel : old_kernels) {
    const TicKernel* successor =
        namesake(kernel, old_kernels, {next.bundle().kernels, next.bundle().kernel_count});
    if (successor && old.can_run(*kernel)) next.code_for(*successor);
  }
  next.prepare(nullptr);
}

}  // namespace

std::unique_ptr<Instance> resize(Instance& old, Settings settings) {
  if (auto sizes = old.sizes_in_place(settings)) {
    old.take_settings(std::move(settings), *std::move(sizes));
    return nullptr;
  }
  std::unique_ptr<Instance> next = old.successor(std::move(settings));
  if (const std::vector<std::string> losses = Carrier(old, *next, true).run(); !losses.empty())
    fail(TIC_POOL_FULL, "the instance is not resized, because there is no room",
         blame_settings(next->bundle(), nullptr), " for ", losses.front());
  return next;
}

std::unique_ptr<Instance> reload(Instance& old, const std::shared_ptr<const Bundle>& bundle, bool discards) {
  std::vector<std::string> losses;
  std::unique_ptr<Instance> next = old.successor(bundle, carry_settings(old, *bundle, losses));
  prepare_successor(old, *next);
  for (std::string& loss : Carrier(old, *next, false).run()) losses.push_back(std::move(loss));
  std::string all;
  for (const std::string& loss : losses) {
    if (discards)
      log(TIC_LOG_WARNING, concat("the reload discarded data: ", loss).c_str());
    else
      all += concat("\n  ", loss);
  }
  if (!all.empty())
    fail(TIC_DATA_LOSS, "the old bundle runs on, because a reload would lose data; to go on without it, ",
         "set TicReloadDesc::discard:", all);
  return next;
}

}  // namespace tic::rt
