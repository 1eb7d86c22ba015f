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

// As the kernels compute it.
size_t home_of(const Node& node, size_t number) {
  const auto hash = static_cast<uint32_t>(number * 0x9e3779b1);
  return (hash ^ hash >> 15) % node.slots;
}

}  // namespace

Cells::Cells(Executor& executor, const Bundle& bundle, const Target& target, Writes writes)
    : draft(executor, target, writes),
      executor_(executor),
      bundle_(bundle),
      target_(target),
      hashed_(bundle.node_count) {}

void Cells::reserve() {
  size_t most_planes = 0;
  for (const TicField* field : std::span(bundle_.fields, bundle_.field_count))
    if (!is_plain(*field)) most_planes = std::max(most_planes, scalars_of(*field).size());
  for (const TicNode* node : std::span(bundle_.nodes, bundle_.node_count))
    if (node->kind == TIC_NODE_HASH) hashed_[node->index].reserve(internal(node).payloads);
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
  } else if (node.kind == TIC_NODE_HASH) {
    const size_t home = home_of(node, payload), extent = checked(get(tables.reach, home), node.payloads);
    for (size_t steps = 0; steps < extent; ++steps)
      if (const size_t slot = (home + steps) % node.slots + 1; get(tables.owners, slot) == payload + 1)
        return slot;
    return std::nullopt;
  } else if (node.kind == TIC_NODE_BITMASKED) {
    is_active = (get(tables.state, container * node.words + local / word_bits) >> local % word_bits) & 1;
  } else if (node.kind == TIC_NODE_DYNAMIC) {
    is_active = local < get(tables.state, container);
  }
  return is_active ? std::optional(payload) : std::nullopt;
}

std::optional<size_t> Cells::take_slot(const Node& node, size_t number) {
  const NodeTables& tables = target_.nodes[node.index];
  const size_t live = get(tables.live, 0);
  if (live >= node.capacity) {
    full_ = &node;
    return std::nullopt;
  }
  const size_t home = home_of(node, number);
  size_t slot = number - node.dead_cells + 1, tried = 0;
  if (node.capacity < node.slots) {
    do {
      slot = 1 + (home + checked(tried++, node.slots)) % node.slots;
    } while (get(tables.owners, slot) != 0);
  }
  set(tables.owners, slot, number + 1);
  set(tables.children, node.kind == TIC_NODE_HASH ? slot : number, slot);
  if (node.kind == TIC_NODE_HASH) set(tables.reach, home, std::max<size_t>(get(tables.reach, home), tried));
  hashed_[node.index].clear();
  set(tables.list, live, slot);
  set(tables.positions, slot, live);
  set(tables.live, 0, live + 1);
  return slot;
}

std::optional<size_t> Cells::activate_child(const Node& node, size_t container, size_t local) {
  if (const auto payload = child(node, container, local)) return payload;
  const size_t number = container * node.cells + local;
  if (node.has_pool()) return take_slot(node, number);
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

std::span<const uint64_t> Cells::hashed_cells(const Node& node, size_t container) {
  const NodeTables& tables = target_.nodes[node.index];
  std::vector<uint64_t>& all = hashed_[node.index];
  if (all.empty()) {
    for (size_t slot = 1; slot <= node.slots; ++slot)
      if (const uint64_t owner = get(tables.owners, slot)) all.push_back(owner - 1);
    all.push_back(UINT64_MAX);
    std::ranges::make_heap(all);
    std::ranges::sort_heap(all);
  }
  return {std::ranges::lower_bound(all, container * node.cells),
          std::ranges::lower_bound(all, (container + 1) * node.cells)};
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
    if (node->kind == TIC_NODE_HASH && wanted.count() > internal(node).slots / internal(node).containers) {
      for (const uint64_t number : hashed_cells(internal(node), container)) {
        const size_t local = number % internal(node).cells;
        bool is_wanted = true;
        for (size_t axis = node->rank, rest = local; axis-- > 0; rest /= node->extents[axis]) {
          at[axis] = all.first[axis] + static_cast<int64_t>(rest % node->extents[axis]);
          is_wanted &= at[axis] >= wanted.first[axis] && at[axis] < wanted.first[axis] + wanted.extents[axis];
        }
        if (const auto payload = child(internal(node), container, local); payload && is_wanted)
          visit(*payload, at);
      }
      return;
    }
    do {
      const auto payload = child(internal(node), container, all.position_of(at));
      if (!payload && node->kind == TIC_NODE_DYNAMIC) return;
      if (payload) visit(*payload, at);
    } while (wanted.advance(at));
  });
}

size_t Cells::count_active(const TicNode& node) {
  if (internal(&node).has_pool()) return get(target_.nodes[node.index].live, 0);
  size_t count = 0;
  for_each_active(&node, [&](size_t, const Coordinates&) { ++count; });
  return count;
}

void Cells::deactivate_all() {
  for (const NodeTables& tables : target_.nodes)
    for (const Table& table : {tables.children, tables.owners, tables.live, tables.reach, tables.state})
      for (size_t index = 0; index < table.length; ++index) set(table, index, 0);
  for (std::vector<uint64_t>& numbers : hashed_) numbers.clear();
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
  const Code* code = code_of(field);
  if (scalars.empty()) scalars = flatten(code ? *code->words : *field.type);
  return scalars;
}

// A null `element` is written as zeros.
void Cells::copy_stored(const TicField& field, Coordinates at, std::byte* element, bool writes) {
  const Placement& placement = target_.placements[field.index];
  const size_t rank = is_sparse(field) ? 1 : field.rank;
  size_t offset = placement.offset, in_plane = 0;
  for (size_t depth = placement.levels.size(); depth-- > 0;) {
    const Level& level = placement.levels[depth];
    size_t& sum = placement.planes > 0 && depth + 1 == placement.levels.size() ? in_plane : offset;
    for (size_t axis = 0; axis < rank; ++axis) {
      const auto extent = static_cast<int64_t>(level.extents[axis]);
      sum += (depth == 0 ? at[axis] : at[axis] % extent) * level.strides[axis];
      if (depth > 0) at[axis] /= extent;
    }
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

size_t Cells::copy(const TicField& field, Coordinates at, size_t count, std::byte* elements, bool writes) {
  const Code* code = code_of(field);
  if (!code) {
    copy_stored(field, at, elements, writes);
    return 1;
  }
  int64_t& last = at[is_sparse(field) ? 0 : field.rank - 1];
  const size_t first = last % code->cells_per_word;
  count = std::min(count, code->cells_per_word - first);
  last /= static_cast<int64_t>(code->cells_per_word);
  uint32_t words[max_cell_words];
  copy_stored(field, at, reinterpret_cast<std::byte*>(words), false);
  for (size_t k = 0; k < count; ++k) {
    std::byte* element = elements ? elements + k * field.type->size : nullptr;
    writes ? code->pack(element, first + k, words) : code->unpack(words, first + k, element);
  }
  if (writes) copy_stored(field, at, reinterpret_cast<std::byte*>(words), true);
  return count;
}

void Cells::copy_codes(const TicField& field, const Box& box, std::byte* packed, bool writes) {
  const size_t last = field.rank - 1;
  Coordinates at = box.first;
  for (size_t left = box.count(); left > 0; box.advance(at)) {
    const size_t count = copy(field, at, box.first[last] + box.extents[last] - at[last], packed, writes);
    at[last] += static_cast<int64_t>(count) - 1;
    packed += count * field.type->size;
    left -= count;
  }
}

void Cells::read(const TicField& field, size_t payload, std::byte* element) {
  std::fill_n(element, field.type->size, std::byte{});
  copy(field, {static_cast<int64_t>(payload)}, 1, element, false);
}

void Cells::write(const TicField& field, size_t payload, const std::byte* element) {
  copy(field, {static_cast<int64_t>(payload)}, 1, const_cast<std::byte*>(element), true);
}

FieldCopy Cells::dense(const TicField& field) {
  const Placement& placement = target_.placements[field.index];
  return {field, placement, executor_.buffer(placement.buffer), staging_};
}

void Cells::read(const TicField& field, const Box& box, std::byte* packed) {
  if (is_plain(field)) return dense(field).read(box, packed);
  const size_t size = box.count() * field.type->size;
  draft.cache.reserve(2 * std::max(size, field.type->scalar_count * PageCache::page_size));
  if (!is_sparse(field)) return copy_codes(field, box, packed, false);
  std::fill_n(packed, size, std::byte{});
  for_each_active(field.node, box, [&](size_t payload, const Coordinates& at) {
    copy(field, {static_cast<int64_t>(payload)}, 1, packed + box.position_of(at) * field.type->size, false);
  });
}

void Cells::write(const TicField& field, const Box& box, const std::byte* packed) {
  if (is_plain(field)) return dense(field).write(box, packed);
  if (!is_sparse(field)) {
    copy_codes(field, box, const_cast<std::byte*>(packed), true);
    return draft.commit();
  }
  Coordinates at = box.first;
  for (size_t left = box.count(); left > 0; --left, box.advance(at), packed += field.type->size)
    write(field, require_room(activate(field.node, at)), packed);
  draft.commit();
}

}  // namespace tic::rt
