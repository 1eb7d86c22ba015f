#include "instance/reload/device_copy.h"

namespace tic::rt {
namespace {

// Each stretch is a command, so many short ones cost more than the trip.
constexpr size_t few_stretches = 64, short_stretch = 1024;

bool lies_in_rows(const TicField& field, const Placement& placement) {
  return field.rank > 0 && !placement.code && placement.levels.size() == 1 &&
         placement.levels[0].strides[field.rank - 1] == (placement.planes > 0 ? 1 : field.type->size);
}

// Of the scalar at `offset` in its element, or of the whole element.
size_t address_of(const Placement& placement, const Coordinates& at, size_t offset, size_t size) {
  size_t steps = 0;
  for (size_t axis = 0; axis < at.size(); ++axis) steps += at[axis] * placement.levels[0].strides[axis];
  return placement.offset + (placement.planes > 0 ? offset * placement.planes + steps * size : steps);
}

}  // namespace

bool copy_on_device(Instance& old, const TicField& from, const Box& box, Instance& next, const TicField& to,
                    const Coordinates& first) {
  const Placement &source = old.target().placements[from.index], &target = next.target().placements[to.index];
  const bool has_planes = source.planes > 0;
  if (box.count() == 0 || is_sparse(from) || !lies_in_rows(from, source) || !lies_in_rows(to, target) ||
      has_planes != (target.planes > 0))
    return false;
  Box rows = box;
  rows.extents[box.rank - 1] = 1;
  const size_t most = few_stretches + box.count() * from.type->size / short_stretch;
  std::vector<Stretch> stretches;
  for (size_t part = 0; part < (has_planes ? from.type->scalar_count : 1); ++part) {
    const ScalarSlot slot = has_planes ? nth_scalar(*from.type, part) : ScalarSlot{};
    const size_t size = has_planes ? scalar_size(slot.scalar) : from.type->size;
    Coordinates at = rows.first;
    do {
      Coordinates moved = at;
      for (size_t axis = 0; axis < box.rank; ++axis) moved[axis] += first[axis] - box.first[axis];
      const Stretch row{address_of(source, at, slot.offset, size),
                        address_of(target, moved, slot.offset, size), box.extents[box.rank - 1] * size};
      Stretch* last = stretches.empty() ? nullptr : &stretches.back();
      if (last && last->from + last->size == row.from && last->to + last->size == row.to)
        last->size += row.size;
      else
        stretches.push_back(row);
      if (stretches.size() > most) return false;
    } while (rows.advance(at));
  }
  next.buffer(target.buffer).memory->copy_from(*old.buffer(source.buffer).memory, stretches);
  return true;
}

}  // namespace tic::rt
