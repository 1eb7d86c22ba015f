#include "cuda/launch_arrays.h"

#include <cstring>

namespace tic::rt::cuda {
namespace {

// Frees the old memory first, so that the two need not fit at once.
template <class Storage>
const Storage& reserve(std::unique_ptr<Storage>& storage, const Context& context, size_t size) {
  if (storage && storage->size() < size) storage.reset();
  if (!storage) storage = std::make_unique<Storage>(context, size);
  return *storage;
}

const DeviceMemory& memory_of(const ArrayView& view) {
  return static_cast<const DeviceMemory&>(*view.buffer->memory);
}

}  // namespace

void LaunchArrays::copy_in(std::span<const ArrayView> views) {
  if (slots_.size() < views.size()) slots_.resize(views.size());
  for (size_t i = 0; i < views.size(); ++i) {
    const ArrayView& view = views[i];
    Slot& slot = slots_[i];
    if (view.size == 0) {
      slot.address = 0;
    } else if (view.buffer) {
      memory_of(view).copy_from_image();
      slot.address = memory_of(view).address() + view.offset;
    } else {
      slot.address = reserve(slot.copy, context_, view.size).address();
      std::byte* staging = reserve(slot.staging, context_, view.size).data();
      std::memcpy(staging, view.host, view.size);
      context_.copy_to_device(slot.address, staging, view.size);
    }
  }
}

void LaunchArrays::copy_out(std::span<const ArrayView> views) {
  for (size_t i = 0; i < views.size(); ++i) {
    if (views[i].buffer && views[i].writable) memory_of(views[i]).copy_to_image();
    if (views[i].host && views[i].writable && views[i].size > 0)
      context_.copy_to_host(slots_[i].staging->data(), slots_[i].address, views[i].size);
  }
}

void LaunchArrays::copy_to_host(size_t slot, std::byte* host, size_t size) {
  std::memcpy(host, slots_[slot].staging->data(), size);
}

size_t LaunchArrays::allocated_size() const {
  size_t size = 0;
  for (const Slot& slot : slots_) {
    size += (slot.copy ? slot.copy->size() : 0) + (slot.staging ? slot.staging->size() : 0);
  }
  return size;
}

}  // namespace tic::rt::cuda
