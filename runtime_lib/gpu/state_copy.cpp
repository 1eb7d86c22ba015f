#include "gpu/state_copy.h"

namespace tic::rt::gpu {

double encode_state_copy(Encoder& encoder, const Storage& storage, std::span<const SavedBuffer> snapshot,
                         Rollback way) {
  double work = 0;
  encoder.wait_for_all();
  for (const auto& [index, stretches, copy] : snapshot) {
    const GpuMemory& memory = on_gpu(*storage.buffers[index]);
    for (const auto& [from, to, size] : stretches) {
      const Range own{&memory.buffer(), from, size}, saved{&on_gpu(*copy.memory).buffer(), to, size};
      if (way == Rollback::take) {
        memory.copy_images(encoder, from, size, Direction::to_buffer);
        encoder.copy(own, saved);
      } else {
        encoder.copy(saved, own);
        memory.copy_images(encoder, from, size, Direction::to_image);
      }
    }
    work += static_cast<double>(copy.size);
  }
  return work;
}

}  // namespace tic::rt::gpu
