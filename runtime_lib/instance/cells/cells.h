// The host's access to the cells of an instance, in any layout. docs/bundles.md describes the tables.
#pragma once

#include <functional>
#include <optional>

#include "instance/cells/draft.h"
#include "instance/field_copy.h"

namespace tic::rt {

class Cells {
 public:
  Cells(Executor& executor, const Bundle& bundle, const Target& target, Writes writes);

  // After this, streamed writes to sparse fields allocate nothing.
  void reserve();

  // Calls visit(payload, coordinates). A null node is the root, which has one cell.
  void for_each_active(const TicNode* node, const auto& visit) {
    for_each_active(node, node ? whole(node->rank, node->shape) : Box{}, visit);
  }
  void for_each_active(const TicNode* node, const Box& within, const auto& visit) {
    // A reference keeps std::function from allocating.
    if (within.count() > 0) walk(node, within, std::cref(visit));
  }
  size_t count_active(const TicNode& node);
  // The numbers of a hash node's active cells in one container, in order. Valid until the node changes.
  std::span<const uint64_t> hashed_cells(const Node& node, size_t container);
  // The payload of a cell in an active container, if the cell is active.
  std::optional<size_t> child(const Node& node, size_t container, size_t local);
  // These two give nothing if a pool is full.
  std::optional<size_t> activate_child(const Node& node, size_t container, size_t local);
  std::optional<size_t> activate(const TicNode* node, Coordinates at);
  // Which pool that was.
  std::string describe_full_pool() const;
  // Fails with TIC_POOL_FULL if there is none.
  size_t require_room(std::optional<size_t> payload) const;
  // Deactivates all cells of all nodes. An inactive cell must hold zero, so zero_active comes first.
  void deactivate_all();
  void zero_active();

  // Of a sparse field.
  void read(const TicField& field, size_t payload, std::byte* element);
  void write(const TicField& field, size_t payload, const std::byte* element);
  const Code* code_of(const TicField& field) const { return target_.placements[field.index].code; }
  // Neither sparse nor quantised.
  bool is_plain(const TicField& field) const { return !is_sparse(field) && !code_of(field); }
  // Of a plain field. It goes past the draft, which must have been committed.
  FieldCopy dense(const TicField& field);

  // Of any field, as a packed row-major array. A write activates all of the box, and commits.
  void read(const TicField& field, const Box& box, std::byte* packed);
  void write(const TicField& field, const Box& box, const std::byte* packed);

  Draft draft;

 private:
  void walk(const TicNode* node, const Box& within,
            const std::function<void(size_t, const Coordinates&)>& visit);
  uint32_t get(const Table& table, size_t index);
  void set(const Table& table, size_t index, size_t value);
  std::optional<size_t> take_slot(const Node& node, size_t number);
  const std::vector<ScalarSlot>& scalars_of(const TicField& field);
  // For a sparse field, the one coordinate is a payload.
  void copy_stored(const TicField& field, Coordinates at, std::byte* element, bool writes);
  // Takes as many of a row's next `count` cells as lie together, and gives their number.
  size_t copy(const TicField& field, Coordinates at, size_t count, std::byte* elements, bool writes);
  void copy_codes(const TicField& field, const Box& box, std::byte* packed, bool writes);

  Executor& executor_;
  const Bundle& bundle_;
  const Target& target_;
  std::vector<std::vector<ScalarSlot>> scalars_;  // by field, once it is used
  std::vector<std::vector<uint64_t>> hashed_;     // by node: all its numbers and a larger one, or none yet
  Staging staging_;
  const Node* full_ = nullptr;
};

}  // namespace tic::rt
