// The state of the running program. A loop that tic would make parallel runs in order here, but it still
// numbers the random draws and defers deactivation.
#pragma once

#include <tic/native/storage.h>

namespace tic::detail::serial {

struct RunningLoop {
  const void* cursor = nullptr;
  bool has_drawn = false;
  u32 draws = 0;
  int rank = 0;
  const int* index = nullptr;
};

struct Instance {
  u64 seed = 0;
  u32 loop_count = 0;
  RunningLoop loop{}, inner{};  // a parallel loop, and an inner loop of its group
  bool has_groups = false;
};
inline Instance instance;

struct Deactivation {
  Level* level;
  Cell* cell_or_all;
};
inline Buffer deferred_deactivations;

inline void request(Deactivation deactivation) {
  if (instance.loop.cursor != nullptr)
    deferred_deactivations.append(&deactivation, sizeof deactivation);
  else
    deactivate_now(*deactivation.level, deactivation.cell_or_all);
}

inline void end_loop(const void* cursor) {
  if (cursor == instance.inner.cursor) {
    instance.loop.draws += u32(instance.inner.has_drawn);
    instance.inner = {};
  }
  if (cursor != instance.loop.cursor) return;
  instance = {.seed = instance.seed, .loop_count = instance.loop_count + u32(instance.loop.has_drawn)};
  // A block that the loop deactivates still counts against its pool.
  for (Level* tree = trees; tree != nullptr; tree = tree->next_tree) {
    if (tree->has_capacity && tree->was_indexed) notice_writes(*tree->only_block);
    tree->was_indexed = false;
  }
  const auto* deferred = reinterpret_cast<const Deactivation*>(deferred_deactivations.bytes);
  for (size_t k = 0; k < deferred_deactivations.size / sizeof *deferred; ++k) request(deferred[k]);
  deferred_deactivations.size = 0;
}

}  // namespace tic::detail::serial
