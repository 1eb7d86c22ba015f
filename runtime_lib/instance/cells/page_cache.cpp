#include "instance/cells/page_cache.h"

#include <algorithm>
#include <utility>

namespace tic::rt {
namespace {

constexpr size_t usual_size = size_t{32} << 20;

}  // namespace

void PageCache::reserve(size_t size) {
  if (bytes_ || executor_.buffer(0).host_address()) return;
  size_t pages = 0;
  for (const size_t buffer_size : target_.buffers)
    pages += slot_of_.emplace_back(buffer_size / page_size + 1).size();
  slots_.resize(std::min(pages, std::max(size, usual_size) / page_size));
  bytes_ = std::make_unique_for_overwrite<std::byte[]>(slots_.size() * page_size);
  // Makes the device grow its own staging buffer too.
  const auto largest = std::ranges::max_element(target_.buffers);
  executor_.buffer(largest - target_.buffers.begin()).read(0, bytes_.get(), std::min(*largest, page_size));
}

std::byte* PageCache::address(size_t buffer, size_t offset, bool writes) {
  Memory& memory = executor_.buffer(buffer);
  if (std::byte* in_place = memory.host_address()) return in_place + offset;
  reserve(0);
  uint32_t& number = slot_of_[buffer][offset / page_size];
  if (number == 0) {
    vacate(oldest_);
    const size_t start = offset - offset % page_size;
    const size_t size = std::min(page_size, target_.buffers[buffer] - start);
    memory.read(start, &bytes_[oldest_ * page_size], size);
    slots_[oldest_] = {buffer, start, size};
    number = oldest_ + 1;
    oldest_ = number % slots_.size();
  }
  slots_[number - 1].is_changed |= writes;
  return &bytes_[(number - 1) * page_size + offset % page_size];
}

void PageCache::vacate(size_t slot) {
  const auto [buffer, start, size, is_changed] = std::exchange(slots_[slot], {});
  if (size > 0) slot_of_[buffer][start / page_size] = 0;
  if (is_changed) executor_.buffer(buffer).write(start, &bytes_[slot * page_size], size);
}

void PageCache::flush() {
  for (size_t slot = 0; slot < slots_.size(); ++slot) vacate(slot);
}

}  // namespace tic::rt
