// Range-based loops and random draws. The comparisons here are better matches than the cursor's own, so each
// runs before every iteration.
#pragma once

#include <tic/lang/ranges.h>

namespace tic::detail {
namespace serial {

// False for a loop inside the parallel one.
inline bool begin_iteration(const void* cursor, int rank, const int* index) {
  auto begin = [&](RunningLoop& loop) {
    if (loop.cursor != nullptr && loop.cursor != cursor) return false;
    loop = {cursor, loop.has_drawn, 0, rank, index};
    return true;
  };
  if (begin(instance.loop)) return true;
  if (instance.has_groups) begin(instance.inner);
  return false;
}

// The cells that were active when the parallel loop started: a list of boxes, each all that is below one
// cell.
struct Snapshot {
  Buffer corners;
  int box_shape[most_axes] = {};
  size_t box_size = 0, visited = 0;

  void take(Level& level) {
    corners.size = visited = 0;
    Level& listed = list_active_cells(level, corners);
    box_size = 1;
    // Without cells, a shape may be 0.
    if (corners.size == 0) return;
    for (int axis = 0; axis < level.rank; ++axis)
      box_size *= size_t(box_shape[axis] = level.shape[axis] / listed.shape[axis]);
  }

  bool next(const Handle& storage, int* index) {
    size_t box = visited / box_size, rest = visited % box_size;
    if (box == corners.size / sizeof box_shape) return false;
    const int* corner = reinterpret_cast<const int*>(corners.bytes) + box * most_axes;
    for (int axis = storage.rank - 1; axis >= 0; rest /= size_t(box_shape[axis--]))
      index[axis] =
          storage.origin[axis] + corner[axis] * box_shape[axis] + int(rest % size_t(box_shape[axis]));
    ++visited;
    return true;
  }
};
inline Snapshot snapshot;

inline bool is_visited(const Handle& storage, const int* index) {
  int own[most_axes] = {};
  for (int axis = 0; axis < storage.rank; ++axis) own[axis] = index[axis] - storage.origin[axis];
  return is_active_at(*storage.level, own);
}

}  // namespace serial

template <int Rank, bool Reversed>
constexpr bool operator!=(Cursor<Rank, Reversed>& cursor, CursorEnd end) {
  if (!__builtin_is_constant_evaluated()) serial::begin_iteration(&cursor, Rank, cursor.at);
  return cursor.operator!=(end);
}

template <int Rank>
bool operator!=(CellCursor<Rank>& cursor, CursorEnd end) {
  bool is_first = serial::instance.loop.cursor == nullptr;
  bool is_parallel = serial::begin_iteration(&cursor, Rank, cursor.at);
  serial::Level* level = cursor.storage.level;
  if (level == nullptr || !level->is_sparse) return cursor.operator!=(end);
  if (is_first) serial::snapshot.take(*level);
  if (is_parallel) return serial::snapshot.next(cursor.storage, cursor.at);
  while (cursor.operator!=(end) && !serial::is_visited(cursor.storage, cursor.at)) ++cursor;
  return cursor.operator!=(end);
}

inline void next_draw(u32 (&words)[8]) {
  constexpr u32 multiplier = 0x9e3779b1;
  serial::Instance& now = serial::instance;
  words[0] = u32(now.seed);
  words[1] = u32(now.seed >> 32);
  words[2] = now.loop.cursor != nullptr ? now.loop_count : now.loop_count++;
  words[3] = now.inner.cursor != nullptr  ? now.inner.draws++ + (now.loop.draws + 1) * multiplier
             : now.loop.cursor != nullptr ? now.loop.draws++
                                          : 0;
  words[4] = words[5] = words[6] = words[7] = 0;
  int axis = 0;
  for (serial::RunningLoop* loop : {&now.loop, &now.inner}) {
    loop->has_drawn = loop->cursor != nullptr;
    for (int own = 0; own < loop->rank; ++own, ++axis)
      words[4 + axis % 4] = words[4 + axis % 4] * multiplier + u32(loop->index[own]);
  }
}

}  // namespace tic::detail
