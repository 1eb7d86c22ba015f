#include "instance/cells/draft.h"

#include <algorithm>

namespace tic::rt {
namespace {

constexpr size_t page_size = PageCache::page_size;

}  // namespace

std::byte* Draft::address(size_t buffer, size_t offset, bool writes) {
  const size_t start = offset - offset % page_size;
  if (const auto page = held_.find({buffer, start}); page != held_.end())
    return &page->second[offset - start];
  if (!writes || writes_ == Writes::streamed) return cache.address(buffer, offset, writes);
  const std::byte* old = cache.address(buffer, start, false);
  std::vector<std::byte>& page = held_[{buffer, start}];
  page.assign(old, old + std::min(page_size, target_.buffers[buffer] - start));
  return &page[offset - start];
}

void Draft::read(size_t buffer, size_t offset, void* data, size_t size) {
  for (size_t done = 0, part = 0; done < size; done += part, offset += part) {
    part = std::min(size - done, page_size - offset % page_size);
    std::memcpy(static_cast<std::byte*>(data) + done, address(buffer, offset, false), part);
  }
}

void Draft::write(size_t buffer, size_t offset, const void* data, size_t size) {
  for (size_t done = 0, part = 0; done < size; done += part, offset += part) {
    part = std::min(size - done, page_size - offset % page_size);
    std::memcpy(address(buffer, offset, true), static_cast<const std::byte*>(data) + done, part);
  }
}

void Draft::commit() {
  cache.flush();
  for (const auto& [place, page] : held_)
    executor_.buffer(place.first).write(place.second, page.data(), page.size());
  held_.clear();
}

}  // namespace tic::rt
