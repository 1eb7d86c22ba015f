// Zeroed memory, from the caller's allocator or straight from the operating system.
#pragma once

#include <optional>

#include "devices/device.h"
#include "system/system.h"

namespace tic::rt::cpu {

class HostMemory final : public Memory {
 public:
  HostMemory(size_t size, const TicAllocator& allocator);
  ~HostMemory() override;

  std::byte* host_address() override { return data_; }
  uint64_t native_handle() const override { return reinterpret_cast<uintptr_t>(data_); }
  Extent extent(size_t offset, size_t size) const override { return Extent::at(data_ + offset, size); }
  void read(size_t offset, void* data, size_t size) override;
  void write(size_t offset, const void* data, size_t size) override;
  void copy_from(Memory& source, std::span<const Stretch> stretches) override;

 private:
  TicAllocator allocator_;
  size_t size_;
  std::optional<system::Pages> pages_;
  std::byte* data_;
};

}  // namespace tic::rt::cpu
