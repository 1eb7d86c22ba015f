#include "instance/cells/cells.h"

#include <algorithm>
#include <span>

#include "error.h"

namespace tic::rt {
namespace {

constexpr size_t word_bits = 32;

size_t checked(size_t index, size_t length) {
  if (index >= length)
    fail(TIC_CHECK_FAILED, "a kernel overwrote a sparse node's structure, probably by writing out of bounds");
  return index;
}

}  // namespace

Cells::Cells(Executor& executor, const Bundle& bundle, const Target& target, Writes writes)
    : draft(executor, target, writes), executor_(executor), bundle_(bundle), target_(target) {}

void Cells::reserve() {
  size_t most_planes = 0;
  for (const TicField* field : std::span(bundle_.fields, bundle_.field_count))
    if (is_sparse(*field)) most_planes = std::max(most_planes, scalars_of(*field).size());
  // With fewer pages than one element has planes, each access would be a round trip.
  if (bundle_.node_count > 0) draft.cache.reserve(2 * most_planes * PageCache::page_size);
}

uint32_t Cells::get(const Table& table, size_t index) {
  uint32_t word = 0;
  draft.read(table.buffer, table.offset + checked(index, table.length) * word_size, &word, word_size);
  return word;
}

void Cells::set(const Table& table, size_t index, size_t value) {
  const auto word = static_cast<uint32_t>(value);
  if (get(table, index) != word)
    draft.write(table.buffer, table.offset + index * word_size, &word, word_size);
}

std::optional<size_t> Cells::child(const Node& node, size_t container, size_t local) {
  const NodeTables& tables = target_.nodes[node.index];
  size_t payload = container * node.cells + local;
  bool is_active = true;
  if (node.kind == TIC_NODE_POINTER) {
    payload = checked(get(tables.children, payload), node.payloads);
    is_active = payload != 0;
  } else if (node.kind == TIC_NODE_BITMASKED) {
    is_active = (get(tables.state, container * node.words + local / word_bits) >> local % word_bits) & 1;
  } else if (node.kind == TIC_NODE_DYNAMIC) {
    is_active = local < get(tables.state, container);
  }
  return is_active ? std::optional(payload) : std::nullopt;
}

std::optional<size_t> Cells::take_slot(const Node& node, size_t number) {
  constexpr uint64_t golden_ratio = 0x9e3779b1;
  const NodeTables& tables = target_.nodes[node.index];
  const size_t live = get(tables.live, 0);
  if (live >= node.capacity) {
    full_ = &node;
    return std::nullopt;
  }
  size_t slot = checked(number - node.dead_cells + 1, tables.children.length + 1);
  if (node.capacity < node.slots) {
    // Any free slot would do; spreading them keeps the kernels' probes short.
    size_t tried = 0;
    do {
      slot = 1 + (number * golden_ratio + checked(tried++, node.slots)) % node.slots;
    } while (get(tables.owners, slot) != 0);
  }
  set(tables.owners, slot, number + 1);
  set(tables.children, number, slot);
  set(tables.list, live, slot);
  set(tables.positions, slot, live);
  set(tables.live, 0, live + 1);
  return slot;
}

std::optional<size_t> Cells::activate_child(const Node& node, size_t container, size_t local) {
  if (const auto payload = child(node, container, local)) return payload;
  const size_t number = container * node.cells + local;
  if (node.kind == TIC_NODE_POINTER) return take_slot(node, number);
  const Table& state = target_.nodes[node.index].state;
  if (node.kind == TIC_NODE_DYNAMIC) {
    set(state, container, local + 1);
  } else {
    const size_t word = container * node.words + local / word_bits;
    set(state, word, get(state, word) | 1u << local % word_bits);
  }
  return number;
}

std::optional<size_t> Cells::activate(const TicNode* node, Coordinates at) {
  if (!node) return 0;
  size_t local = 0;
  for (size_t axis = 0; axis < node->rank; ++axis) {
    local = local * node->extents[axis] + at[axis] % node->extents[axis];
    at[axis] /= node->extents[axis];
  }
  const auto container = activate(node->parent, at);
  return container ? activate_child(internal(node), *container, local) : std::nullopt;
}

std::string Cells::describe_full_pool() const {
  return concat("the pool of '", full_->name, "' is full at its capacity of ", full_->capacity);
}

size_t Cells::require_room(std::optional<size_t> payload) const {
  if (!payload) fail(TIC_POOL_FULL, describe_full_pool());
  return *payload;
}

void Cells::walk(const TicNode* node, const Box& within,
                 const std::function<void(size_t, const Coordinates&)>& visit) {
  if (!node) return visit(0, {});
  Box containers{node->parent ? node->parent->rank : 0};
  for (size_t axis = 0; axis < containers.rank; ++axis) {
    const int64_t last = within.first[axis] + within.extents[axis] - 1;
    containers.first[axis] = within.first[axis] / node->extents[axis];
    containers.extents[axis] = last / node->extents[axis] - containers.first[axis] + 1;
  }
  for_each_active(node->parent, containers, [&](size_t container, const Coordinates& above) {
    Box all = whole(node->rank, node->extents), wanted = all;
    for (size_t axis = 0; axis < node->rank; ++axis) {
      all.first[axis] = above[axis] * node->extents[axis];
      wanted.first[axis] = std::max(all.first[axis], within.first[axis]);
      wanted.extents[axis] =
          std::min(all.first[axis] + all.extents[axis], within.first[axis] + within.extents[axis]) -
          wanted.first[axis];
    }
    Coordinates at = wanted.first;
    do {
      const auto payload = child(internal(node), container, all.position_of(at));
      if (!payload && node->kind == TIC_NODE_DYNAMIC) return;
      if (payload) visit(*payload, at);
    } while (wanted.advance(at));
  });
}

size_t Cells::count_active(const TicNode& node) {
  if (node.kind == TIC_NODE_POINTER) return get(target_.nodes[node.index].live, 0);
  size_t count = 0;
  for_each_active(&node, [&](size_t, const Coordinates&) { ++count; });
  return count;
}

void Cells::deactivate_all() {
  for (const NodeTables& tables : target_.nodes)
    for (const Table& table : {tables.children, tables.owners, tables.live, tables.state})
      for (size_t index = 0; index < table.length; ++index) set(table, index, 0);
}

void Cells::zero_active() {
  for (const TicField* field : std::span(bundle_.fields, bundle_.field_count))
    if (is_sparse(*field))
      for_each_active(field->node,
                      [&](size_t payload, const Coordinates&) { write(*field, payload, nullptr); });
}

const std::vector<ScalarSlot>& Cells::scalars_of(const TicField& field) {
  scalars_.resize(bundle_.field_count);
  std::vector<ScalarSlot>& scalars = scalars_[field.index];
  if (scalars.empty()) scalars = flatten(*field.type);
  return scalars;
}

// A null `element` is written as zeros.
void Cells::copy(const TicField& field, size_t payload, std::byte* element, bool writes) {
  const Placement& placement = target_.placements[field.index];
  size_t offset = placement.offset, in_plane = 0;
  for (size_t depth = placement.levels.size(); depth-- > 0;) {
    const Level& level = placement.levels[depth];
    size_t& sum = placement.planes > 0 && depth + 1 == placement.levels.size() ? in_plane : offset;
    sum += (depth == 0 ? payload : payload % level.extents[0]) * level.strides[0];
    if (depth > 0) payload /= level.extents[0];
  }
  constexpr std::byte zero[sizeof(uint64_t)] = {};
  for (const ScalarSlot& slot : scalars_of(field)) {
    const size_t size = scalar_size(slot.scalar);
    const size_t address = offset + slot.offset * std::max<size_t>(placement.planes, 1) + in_plane * size;
    if (writes)
      draft.write(placement.buffer, address, element ? element + slot.offset : zero, size);
    else
      draft.read(placement.buffer, address, element + slot.offset, size);
  }
}

void Cells::read(const TicField& field, size_t payload, std::byte* element) {
  std::fill_n(element, field.type->size, std::byte{});
  copy(field, payload, element, false);
}

void Cells::write(const TicField& field, size_t payload, const std::byte* element) {
  copy(field, payload, const_cast<std::byte*>(element), true);
}

FieldCopy Cells::dense(const TicField& field) {
  const Placement& placement = target_.placements[field.index];
  return {field, placement, executor_.buffer(placement.buffer), staging_};
}

void Cells::read(const TicField& field, const Box& box, std::byte* packed) {
  if (!is_sparse(field)) return dense(field).read(box, packed);
  const size_t size = box.count() * field.type->size;
  draft.cache.reserve(2 * std::max(size, field.type->scalar_count * PageCache::page_size));
  std::fill_n(packed, size, std::byte{});
  for_each_active(field.node, box, [&](size_t payload, const Coordinates& at) {
    copy(field, payload, packed + box.position_of(at) * field.type->size, false);
  });
}

void Cells::write(const TicField& field, const Box& box, const std::byte* packed) {
  if (!is_sparse(field)) return dense(field).write(box, packed);
  Coordinates at = box.first;
  for (size_t left = box.count(); left > 0; --left, box.advance(at), packed += field.type->size)
    write(field, require_room(activate(field.node, at)), packed);
  draft.commit();
}

}  // namespace tic::rt
