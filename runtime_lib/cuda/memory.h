// Memory on the device and page-locked memory on the host. Each must outlast the queued work that uses it.
#pragma once

#include <optional>

#include "cuda/context.h"
#include "device.h"

namespace tic::rt::cuda {

// Whole words, because an atomic on a narrow integer accesses the word around it.
class Allocation {
 public:
  Allocation(const Context& context, size_t size);
  Allocation(const Allocation&) = delete;
  ~Allocation() { context_.call_quietly(context_.cuMemFree_v2, address_); }

  Address address() const { return address_; }
  size_t size() const { return size_; }

 private:
  const Context& context_;
  size_t size_;
  Address address_ = 0;
};

// A copy to or from any other host memory may make the host wait for the stream.
class PinnedMemory {
 public:
  PinnedMemory(const Context& context, size_t size);
  PinnedMemory(const PinnedMemory&) = delete;
  ~PinnedMemory() { context_.call_quietly(context_.cuMemFreeHost, data_); }

  std::byte* data() const { return static_cast<std::byte*>(data_); }
  size_t size() const { return size_; }

 private:
  const Context& context_;
  size_t size_;
  void* data_ = nullptr;
};

struct Image {
  CUarray_st* array;
  TicImageShape shape;
};

// Fails unless the array has that shape.
void check_image(const Context& context, const Image& image);

class DeviceMemory final : public Memory {
 public:
  // Zeroed. With an image, it is a copy of that.
  DeviceMemory(const Context& context, size_t size, std::optional<Image> image = {});
  struct Callers {
    Address address;
  };
  DeviceMemory(const Context& context, Callers callers) : context_(context), address_(callers.address) {}

  Address address() const { return address_; }
  uint64_t native_handle() const override { return address_; }
  Extent extent(size_t offset, size_t size) const override;
  bool is_callers() const { return !allocation_; }
  void read(size_t offset, void* data, size_t size) override;
  void write(size_t offset, const void* data, size_t size) override;

  // These are queued, and do nothing without an image.
  void copy_from_image() const { copy_image(false); }
  void copy_to_image() const { copy_image(true); }

 private:
  void copy_image(bool to_image) const;

  const Context& context_;
  std::optional<Allocation> allocation_;
  Address address_;
  std::optional<Image> image_;
};

}  // namespace tic::rt::cuda
