#include "gpu/hazards.h"

#include <algorithm>

namespace tic::rt::gpu {

bool Hazards::needs_barrier(std::span<const Use> uses, const Task* task) {
  const bool waits = is_blind_ || uses_.size() >= max_uses || conflicts(uses, task);
  if (waits) {
    is_blind_ = false;
    ++stretch_;
    uses_.clear();
  }
  for (const Use& use : uses) add(use);
  if (task) {
    for (const uint32_t id : task->reads) resources_[id].read = stretch_;
    for (const uint32_t id : task->writes) resources_[id].written = stretch_;
  }
  return waits;
}

bool Hazards::conflicts(std::span<const Use> uses, const Task* task) const {
  if (task) {
    for (const uint32_t id : task->reads)
      if (resources_[id].written == stretch_) return true;
    for (const uint32_t id : task->writes)
      if (resources_[id].written == stretch_ || resources_[id].read == stretch_) return true;
  }
  for (const Use& use : uses) {
    for (const Use& earlier : uses_)
      if (use.conflicts_with(earlier)) return true;
  }
  return false;
}

// Joins it to a like one that it touches, so that a run of uploads takes one place.
void Hazards::add(const Use& use) {
  const Extent& added = use.extent;
  for (Use& earlier : uses_) {
    Extent& known = earlier.extent;
    if (earlier.writes != use.writes || earlier.is_itemised != use.is_itemised || known.kind != added.kind ||
        known.handle != added.handle)
      continue;
    const uint64_t start = std::min(known.start, added.start);
    const uint64_t size = std::max(known.start + known.size, added.start + added.size) - start;
    if (size > known.size + added.size) continue;
    known.start = start;
    known.size = size;
    return;
  }
  uses_.push_back(use);
}

}  // namespace tic::rt::gpu
