#include "devices/cpu/host_memory.h"

#include <algorithm>

#include "error.h"

namespace tic::rt::cpu {
namespace {

constexpr size_t alignment = 64;

}  // namespace

HostMemory::HostMemory(size_t size, const TicAllocator& allocator)
    : allocator_(allocator), size_(round_up(std::max<size_t>(size, 1), alignment)) {
  if (!allocator.allocate) {
    data_ = pages_.emplace(size).data();
    return;
  }
  data_ = static_cast<std::byte*>(allocator.allocate(allocator.user, size_, alignment));
  if (!data_) fail(TIC_OUT_OF_MEMORY, "cannot allocate ", size, " bytes: the caller's allocator refused");
  std::memset(data_, 0, size_);
}

HostMemory::~HostMemory() {
  if (!pages_) allocator_.release(allocator_.user, data_, size_, alignment);
}

void HostMemory::read(size_t offset, void* data, size_t size) {
  if (size > 0) std::memcpy(data, data_ + offset, size);
}

void HostMemory::write(size_t offset, const void* data, size_t size) {
  if (size > 0) std::memcpy(data_ + offset, data, size);
}

void HostMemory::copy_from(Memory& source, std::span<const Stretch> stretches) {
  for (const auto& [from, to, size] : stretches) source.read(from, data_ + to, size);
}

}  // namespace tic::rt::cpu
