#include "gpu/frames.h"

#include <algorithm>

#include "error.h"
#include "gpu/control_mirror.h"

namespace tic::rt::gpu {
namespace {

// Far more than the frames that an engine has in flight. It stops a caller who never retires any.
constexpr size_t max_unretired = 1024;
constexpr size_t ending_offset = 0, fault_offset = word_size;

}  // namespace

Frames::Frames(Transfers& transfers, Encoder& encoder, const Bundle& bundle, const Control& control)
    : transfers_(transfers),
      encoder_(encoder),
      control_(control),
      fault_size_(possible_fault_size(bundle, control)),
      log_size_(control.log_words > 0 ? (1 + control.log_words) * word_size : 0),
      result_offsets_{fault_offset + fault_size_ + log_size_} {
  for (const TicKernel* kernel : std::span(bundle.kernels, bundle.kernel_count))
    result_offsets_.push_back(result_offsets_.back() + (kernel->result ? kernel->result->size : 0));
}

void Frames::begin(uint64_t frame, const Storage& storage) {
  if (unretired_ == max_unretired)
    fail(TIC_INVALID_ARGUMENT, max_unretired, " recordings are waiting; call tic_",
         transfers_.backend().info.target, "_retire as frames finish");
  if (unretired_ == held_.size()) held_.emplace_back();
  Held& held = held_[unretired_];
  std::byte* ending =
      reserve(held.output, transfers_.backend(), result_offsets_.back(), Residence::host).mapped +
      ending_offset;
  store<uint32_t>(ending, 0);
  held.results.clear();
  held.pending->frame = frame;
  held.pending->ending = reinterpret_cast<const uint32_t*>(ending);
  for (const auto& memory : storage.buffers)
    held.pending->uses.push_back({memory->extent(0, on_gpu(*memory).buffer().size), true});
  transfers_.recordings().add(*held.pending);
  ++unretired_;
}

LaunchArrays& Frames::arrays_for(const Launch& launch) {
  Held& held = open();
  for (const ArrayView& view : launch.arrays) {
    if (view.buffer) transfers_.recordings().add_use(*held.pending, {view.extent(), view.writable});
  }
  if (held.arrays_used == held.arrays.size()) held.arrays.push_back(std::make_unique<LaunchArrays>(encoder_));
  return *held.arrays[held.arrays_used++];
}

void Frames::save_result(const Kernel& kernel, uint64_t ticket, const Storage& storage) {
  Held& held = open();
  const size_t size = kernel.result->size;
  encoder_.copy(storage.at(control_.result, size), {held.output.get(), result_offsets_[kernel.index], size});
  std::erase_if(held.results, [&](const auto& result) { return result.first == &kernel; });
  held.results.emplace_back(&kernel, ticket);
}

void Frames::end(const Storage& storage) {
  const Range output = all_of(*open().output);
  auto move = [&](const Address& from, size_t to, size_t size) {
    if (size == 0) return;
    encoder_.copy(storage.at(from, size), output.part(to, size));
    encoder_.fill(storage.at(from, word_size), 0);
  };
  move(control_.fault, fault_offset, fault_size_);
  move(control_.log, fault_offset + fault_size_, log_size_);
  // The host takes the ending to mean that all else has run.
  encoder_.wait_for_all();
  encoder_.fill(output.part(ending_offset, word_size), 1);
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
    const std::byte* output = held.pending->has_run() ? held.output->mapped : nullptr;
    for (const auto& [kernel, ticket] : held.results)
      reader.take_result(*kernel, ticket, output ? output + result_offsets_[kernel->index] : nullptr);
    if (output && fault_size_ > 0) reader.take_fault(output + fault_offset);
    if (output && log_size_ > 0) reader.take_log(output + fault_offset + fault_size_);
  }
}

}  // namespace tic::rt::gpu
