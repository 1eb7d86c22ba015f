#include "gpu/field_uploads.h"

#include "error.h"

namespace tic::rt::gpu {

void FieldUploads::write(const Storage& storage, const TicField& field, const Box& box,
                         const std::byte* packed, HostArena& arena) {
  if (is_sparse(field) || target_.placements[field.index].code) {
    fail(TIC_UNSUPPORTED, "a write to field '", field.name, "' cannot be recorded: it is ",
         is_sparse(field) ? "sparse" : "quantised", "; pass the values to a kernel that stores them");
  }
  if (box.count() == 0) return;
  const Placement& placement = target_.placements[field.index];
  std::optional<FieldCopy>& copy = copies_[field.index];
  if (!copy) copy.emplace(field, placement, *storage.buffers[placement.buffer], unused_staging_);
  unfilled_ = arena.take(encoder_.backend(), box.count() * field.type->size);
  stretches_.clear();
  copy->list_runs(box, packed, *this);
  encoder_.wait_for_all();
  const GpuMemory& memory = on_gpu(*storage.buffers[placement.buffer]);
  if (box.count() * field.type->size < field.size)
    memory.copy_images(encoder_, placement.offset, placement.span, Direction::to_buffer);
  encoder_.scatter(*unfilled_.buffer, memory.buffer(), stretches_);
  memory.copy_images(encoder_, placement.offset, placement.span, Direction::to_image);
}

void FieldUploads::put(const FieldCopy::Run& run) {
  const bool is_contiguous = run.stride == run.size && run.packed_stride == run.size;
  const size_t count = is_contiguous ? 1 : run.count, size = is_contiguous ? run.count * run.size : run.size;
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(bytes_of(unfilled_), run.packed + i * run.packed_stride, size);
    const size_t to = run.offset + i * run.stride;
    if (!stretches_.empty() && stretches_.back().to + stretches_.back().size == to)
      stretches_.back().size += size;
    else
      stretches_.push_back({unfilled_.offset, to, size});
    unfilled_ = unfilled_.part(size, unfilled_.size - size);
  }
}

}  // namespace tic::rt::gpu
