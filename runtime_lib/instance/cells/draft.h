// Changes to an instance's buffers, which are complete only after `commit`.
#pragma once

#include "instance/cells/page_cache.h"

namespace tic::rt {

enum class Writes {
  held,      // the instance changes only at `commit`, so work that fails half way leaves it as it was
  streamed,  // it may change sooner, and the memory that this takes is bounded
};

class Draft {
 public:
  Draft(Executor& executor, const Target& target, Writes writes)
      : cache(executor, target), executor_(executor), target_(target), writes_(writes) {}

  void read(size_t buffer, size_t offset, void* data, size_t size);
  void write(size_t buffer, size_t offset, const void* data, size_t size);
  void commit();

  PageCache cache;

 private:
  std::byte* address(size_t buffer, size_t offset, bool writes);

  Executor& executor_;
  const Target& target_;
  Writes writes_;
  std::map<std::pair<size_t, size_t>, std::vector<std::byte>> held_;  // pages, by buffer and start
};

}  // namespace tic::rt
