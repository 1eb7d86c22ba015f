#include "vulkan/device_memory.h"

#include <algorithm>
#include <cstring>

#include "error.h"

namespace tic::rt::vulkan {
namespace {

// Larger transfers go in pieces, which bounds the staging buffer.
constexpr size_t piece_size = size_t{16} << 20;

}  // namespace

void Transfers::exclusively(const auto& transfer) {
  const std::lock_guard lock(mutex_);
  try {
    transfer();
  } catch (...) {
    stream_.abandon();
    throw;
  }
}

void Transfers::run(const std::function<void(CommandStream&)>& record) {
  exclusively([&] {
    record(stream_);
    stream_.finish();
  });
}

// The first command of a batch comes after a barrier on everything before it.
void Transfers::catch_up() {
  run([](CommandStream& stream) { stream.next(); });
}

void Transfers::follow_recordings(const Extent& extent, bool writes) {
  if (!context_.is_adopted() || !recordings_.frame_before({extent, writes})) return;
  catch_up();
  if (const std::optional<uint64_t> frame = recordings_.frame_before({extent, writes})) {
    fail(TIC_INVALID_ARGUMENT, "this call would overtake the launches recorded for frame ", *frame,
         ", which use the same memory; submit that frame first, or retire it if it was dropped");
  }
}

void Transfers::read(VkBuffer buffer, size_t offset, std::byte* data, size_t size) {
  exclusively([&] {
    for (size_t done = 0; done < size; done += piece_size) {
      const size_t length = std::min(piece_size, size - done);
      const Allocation& staging = reserve(staging_, context_, length, Residence::host);
      stream_.copy(buffer, offset + done, staging.buffer(), 0, length);
      stream_.finish();
      std::memcpy(data + done, staging.mapped(), length);
    }
  });
}

void Transfers::write(VkBuffer buffer, size_t offset, const std::byte* data, size_t size) {
  exclusively([&] {
    for (size_t done = 0; done < size; done += piece_size) {
      const size_t length = std::min(piece_size, size - done);
      const Allocation& staging = reserve(staging_, context_, length, Residence::host);
      std::memcpy(staging.mapped(), data + done, length);
      stream_.copy(staging.buffer(), 0, buffer, offset + done, length);
      stream_.finish();
    }
  });
}

Extent DeviceMemory::extent(size_t offset, size_t size) const {
  if (image_) return Extent::of_image(reinterpret_cast<uintptr_t>(image_->handle));
  return {Extent::Kind::buffer, native_handle(), offset, size};
}

void DeviceMemory::read(size_t offset, void* data, size_t size) {
  transfers_.follow_recordings(extent(offset, size), false);
  if (image_) transfers_.run([&](CommandStream& stream) { copy_from_image(stream); });
  transfers_.read(buffer_, offset, static_cast<std::byte*>(data), size);
}

void DeviceMemory::write(size_t offset, const void* data, size_t size) {
  transfers_.follow_recordings(extent(offset, size), true);
  if (image_) transfers_.run([&](CommandStream& stream) { copy_from_image(stream); });
  transfers_.write(buffer_, offset, static_cast<const std::byte*>(data), size);
  if (image_) transfers_.run([&](CommandStream& stream) { copy_to_image(stream); });
}

void DeviceMemory::copy_image(CommandStream& stream, bool to_image) const {
  if (!image_) return;
  const auto& [image, resting, shape] = *image_;
  const Context& context = transfers_.context();
  VkCommandBuffer commands = stream.next();
  auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    context.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  };
  const VkBufferImageCopy region{
      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
      .imageExtent = {shape.width, std::max(shape.height, 1u), std::max(shape.depth, 1u)}};
  const VkImageLayout copying =
      to_image ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  change_layout(resting, copying);
  if (to_image)
    context.vkCmdCopyBufferToImage(commands, buffer_, image, copying, 1, &region);
  else
    context.vkCmdCopyImageToBuffer(commands, image, copying, buffer_, 1, &region);
  change_layout(copying, resting);
}

}  // namespace tic::rt::vulkan
