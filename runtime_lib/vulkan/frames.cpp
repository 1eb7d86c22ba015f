#include "vulkan/frames.h"

#include <algorithm>

#include "error.h"

namespace tic::rt::vulkan {
namespace {

// Far more than the frames that an engine has in flight. It stops a caller who never retires any.
constexpr size_t max_unretired = 1024;
constexpr size_t ending_offset = 0, fault_offset = word_size;

}  // namespace

Frames::Frames(Transfers& transfers, CommandStream& stream, const Bundle& bundle, const Control& control)
    : transfers_(transfers),
      context_(transfers.context()),
      stream_(stream),
      control_(control),
      fault_size_(std::ranges::any_of(bundle.messages, &Message::is_fault) ? control.fault_size : 0),
      log_size_(control.log_words > 0 ? (1 + control.log_words) * word_size : 0),
      result_offsets_{fault_offset + fault_size_ + log_size_} {
  for (const TicKernel* kernel : std::span(bundle.kernels, bundle.kernel_count))
    result_offsets_.push_back(result_offsets_.back() + (kernel->result ? kernel->result->size : 0));
}

void Frames::begin(uint64_t frame, std::span<const std::unique_ptr<DeviceMemory>> buffers) {
  if (unretired_ == max_unretired)
    fail(TIC_INVALID_ARGUMENT, max_unretired,
         " recordings are waiting; call tic_vulkan_retire as frames finish");
  if (unretired_ == held_.size()) held_.emplace_back();
  Held& held = held_[unretired_];
  std::byte* ending =
      reserve(held.output, context_, result_offsets_.back(), Residence::host).mapped() + ending_offset;
  store<uint32_t>(ending, 0);
  held.results.clear();
  held.pending->frame = frame;
  held.pending->ending = reinterpret_cast<const uint32_t*>(ending);
  for (const auto& buffer : buffers) held.pending->uses.push_back({buffer->extent(0, SIZE_MAX), true});
  transfers_.recordings().add(*held.pending);
  ++unretired_;
}

LaunchArrays& Frames::arrays_for(const Launch& launch) {
  Held& held = open();
  for (const ArrayView& view : launch.arrays) {
    if (!view.buffer) continue;
    held.buffers.push_back(view.buffer->memory);
    transfers_.recordings().add_use(*held.pending, {view.extent(), view.writable});
  }
  if (held.arrays_used == held.arrays.size())
    held.arrays.push_back(std::make_unique<LaunchArrays>(context_, stream_));
  return *held.arrays[held.arrays_used++];
}

void Frames::save_result(const Kernel& kernel, uint64_t ticket, VkBuffer control_buffer) {
  Held& held = open();
  stream_.copy(control_buffer, control_.result, held.output->buffer(), result_offsets_[kernel.index],
               kernel.result->size);
  std::erase_if(held.results, [&](const auto& result) { return result.first == &kernel; });
  held.results.emplace_back(&kernel, ticket);
}

void Frames::end(VkBuffer control_buffer) {
  Held& held = open();
  auto move = [&](size_t from, size_t to, size_t size) {
    if (size == 0) return;
    stream_.copy(control_buffer, from, held.output->buffer(), to, size);
    context_.vkCmdFillBuffer(stream_.next(), control_buffer, from, word_size, 0);
  };
  move(control_.fault, fault_offset, fault_size_);
  move(control_.log, fault_offset + fault_size_, log_size_);
  context_.vkCmdFillBuffer(stream_.next(), held.output->buffer(), ending_offset, word_size, 1);
}

bool Frames::catch_up(uint64_t frame) {
  auto have_run = [&] {
    return std::all_of(held_.begin(), held_.begin() + unretired_, [&](const Held& held) {
      return held.pending->frame > frame || held.pending->has_run();
    });
  };
  if (have_run()) return true;
  transfers_.catch_up();
  return have_run();
}

void Frames::withdraw() {
  for (size_t i = 0; i < unretired_; ++i) transfers_.recordings().remove(*held_[i].pending);
}

void Frames::retire(uint64_t frame, OutputReader& reader) {
  // The caller may be early. A frame that has not run after this was dropped.
  catch_up(frame);
  while (unretired_ > 0 && held_.front().pending->frame <= frame) {
    std::rotate(held_.begin(), held_.begin() + 1, held_.begin() + unretired_);
    Held& held = held_[--unretired_];
    transfers_.recordings().remove(*held.pending);
    for (; held.arrays_used > 0; --held.arrays_used) held.arrays[held.arrays_used - 1]->release();
    held.buffers.clear();
    const std::byte* output = held.pending->has_run() ? held.output->mapped() : nullptr;
    for (const auto& [kernel, ticket] : held.results)
      reader.take_result(*kernel, ticket, output ? output + result_offsets_[kernel->index] : nullptr);
    if (output && fault_size_ > 0) reader.take_fault(output + fault_offset);
    if (output && log_size_ > 0) reader.take_log(output + fault_offset + fault_size_);
  }
}

}  // namespace tic::rt::vulkan
