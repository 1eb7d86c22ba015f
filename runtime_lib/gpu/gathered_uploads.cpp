#include "gpu/gathered_uploads.h"

namespace tic::rt::gpu {
namespace {

constexpr size_t max_upload_size = 65536;  // of vkCmdUpdateBuffer

}  // namespace

void GatheredUploads::begin(const Storage& storage, LaunchArrays& arrays) {
  storage_ = &storage;
  arrays_ = &arrays;
  bytes_.clear();
}

void GatheredUploads::add(Address to, uint64_t bits, size_t size) {
  if (to.buffer != start_.buffer || to.offset != start_.offset + bytes_.size() ||
      bytes_.size() + size > max_upload_size)
    send();
  if (bytes_.empty()) start_ = to;
  bytes_.append(reinterpret_cast<const char*>(&bits), size);
}

void GatheredUploads::send() {
  if (bytes_.empty()) return;
  const Range to = storage_->at(start_, bytes_.size());
  Backend& backend = encoder_.backend();
  // Nothing tells when a capture has finished with a host buffer.
  if (to.size > backend.traits.longest_upload && !backend.is_capturing())
    encoder_.copy(arrays_->stage(bytes_), to);
  else
    encoder_.upload(to, bytes_.data());
  bytes_.clear();
}

}  // namespace tic::rt::gpu
