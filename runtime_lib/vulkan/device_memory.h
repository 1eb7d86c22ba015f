// Device-local memory, which the host reaches through a staging buffer.
#pragma once

#include <functional>
#include <optional>

#include "device.h"
#include "vulkan/allocation.h"
#include "vulkan/command_stream.h"
#include "vulkan/pending_recordings.h"

namespace tic::rt::vulkan {

// A device's blocking transfers. Safe to share between threads.
class Transfers {
 public:
  explicit Transfers(Context& context) : context_(context), stream_(context) {}

  Context& context() { return context_; }
  PendingRecordings& recordings() { return recordings_; }

  // Waits for all that has been submitted to the queue, by tic or by the caller.
  void catch_up();
  // Waits for the recorded launches that such a use must come after. Fails if one has not been submitted.
  void follow_recordings(const Extent& extent, bool writes);

  void run(const std::function<void(CommandStream&)>& record);
  void read(VkBuffer buffer, size_t offset, std::byte* data, size_t size);
  void write(VkBuffer buffer, size_t offset, const std::byte* data, size_t size);

 private:
  void exclusively(const auto& transfer);

  Context& context_;
  std::mutex mutex_;
  std::unique_ptr<Allocation> staging_;
  CommandStream stream_;
  PendingRecordings recordings_;
};

struct Image {
  VkImage handle;
  VkImageLayout layout;
  TicImageShape shape;
};

class DeviceMemory final : public Memory {
 public:
  // The contents start undefined. With an image, they are a copy of that.
  DeviceMemory(Transfers& transfers, size_t size, std::optional<Image> image = {})
      : transfers_(transfers),
        allocation_(std::in_place, transfers.context(), size, Residence::device),
        buffer_(allocation_->buffer()),
        image_(image) {}
  DeviceMemory(Transfers& transfers, VkBuffer callers) : transfers_(transfers), buffer_(callers) {}

  VkBuffer buffer() const { return buffer_; }
  uint64_t native_handle() const override { return reinterpret_cast<uintptr_t>(buffer_); }
  Extent extent(size_t offset, size_t size) const override;
  void read(size_t offset, void* data, size_t size) override;
  void write(size_t offset, const void* data, size_t size) override;

  // These do nothing without an image.
  void copy_from_image(CommandStream& stream) const { copy_image(stream, false); }
  void copy_to_image(CommandStream& stream) const { copy_image(stream, true); }

 private:
  void copy_image(CommandStream& stream, bool to_image) const;

  Transfers& transfers_;
  std::optional<Allocation> allocation_;
  VkBuffer buffer_;
  std::optional<Image> image_;
};

}  // namespace tic::rt::vulkan
