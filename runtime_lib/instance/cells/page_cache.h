// Scattered access to an instance's buffers: in place if the host can address them, and otherwise through a
// bounded number of pages.
#pragma once

#include "devices/device.h"

namespace tic::rt {

class PageCache {
 public:
  // Each page costs a GPU one round trip.
  static constexpr size_t page_size = 64 << 10;

  PageCache(Executor& executor, const Target& target) : executor_(executor), target_(target) {}

  // Has room for `size` bytes, or for its usual number if that is more. Only the first call counts, and
  // nothing is allocated after it.
  void reserve(size_t size);
  // Valid to the end of its page, and until the next call.
  std::byte* address(size_t buffer, size_t offset, bool writes);
  // Writes the pages that have changed, and forgets all.
  void flush();

 private:
  struct Slot {
    size_t buffer = 0, start = 0, size = 0;
    bool is_changed = false;
  };

  void vacate(size_t slot);

  Executor& executor_;
  const Target& target_;
  std::vector<Slot> slots_;
  std::unique_ptr<std::byte[]> bytes_;
  std::vector<std::vector<uint32_t>> slot_of_;  // by buffer and page: 1 + the slot, or 0
  size_t oldest_ = 0;
};

}  // namespace tic::rt
