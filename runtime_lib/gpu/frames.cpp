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
      results_(bundle.kernel_count) {}

void Frames::begin(uint64_t frame, const Storage& storage) {
  if (unretired_ == max_unretired)
    fail(TIC_INVALID_ARGUMENT, max_unretired, " recordings are waiting; call tic_",
         transfers_.backend().info.target, "_retire as frames finish");
  if (unretired_ == held_.size()) held_.emplace_back();
  Held& held = held_[unretired_];
  std::byte* ending =
      reserve(held.output, transfers_.backend(), fault_offset + fault_size_ + log_size_, Residence::host)
          .mapped +
      ending_offset;
  store<uint32_t>(ending, 0);
  held.arena.reset();
  held.results.clear();
  if (held.runs) held.runs->clear();
  held.pending->frame = frame;
  held.pending->ending = reinterpret_cast<const uint32_t*>(ending);
  for (const auto& memory : storage.buffers)
    held.pending->uses.push_back({memory->extent(0, on_gpu(*memory).buffer().size), true});
  transfers_.recordings().add(*held.pending);
  ++unretired_;
}

LaunchArrays& Frames::arrays_for(std::span<const ArrayView> arrays) {
  Held& held = open();
  for (const ArrayView& view : arrays) {
    if (view.buffer) transfers_.recordings().add_use(*held.pending, {view.extent(), view.writable});
  }
  if (held.arrays_used == held.arrays.size()) held.arrays.push_back(std::make_unique<LaunchArrays>(encoder_));
  return *held.arrays[held.arrays_used++];
}

TimedRuns& Frames::timed_runs() {
  std::unique_ptr<TimedRuns>& runs = open().runs;
  if (!runs) runs = std::make_unique<TimedRuns>(encoder_);
  if (!runs->has_clock())
    fail(TIC_UNSUPPORTED, "the queue has no timestamps, so an instance made with 'profile' cannot record");
  return *runs;
}

void Frames::write(const TicBuffer& buffer, size_t offset, const void* data, size_t size) {
  Held& held = open();
  const GpuMemory& memory = on_gpu(*buffer.memory);
  memory.await_zeros();
  const Range staged = held.arena.take(encoder_.backend(), size);
  std::memcpy(bytes_of(staged), data, size);
  // The caller may destroy its own before the frame runs.
  held.written.push_back(buffer.memory);
  transfers_.recordings().add_use(*held.pending, {memory.extent(offset, size), true});
  encoder_.wait_for_all();
  memory.copy_images(encoder_, offset, size, Direction::to_buffer);
  encoder_.copy(staged, {&memory.buffer(), offset, size});
  memory.copy_images(encoder_, offset, size, Direction::to_image);
}

void Frames::save_result(const Kernel& kernel, uint64_t ticket, const Storage& storage) {
  Held& held = open();
  const Range saved = held.arena.take(encoder_.backend(), kernel.result->size);
  encoder_.copy(storage.at(control_.result, saved.size), saved);
  held.results.push_back({&kernel, ticket, bytes_of(saved)});
  results_.note_recorded(kernel, ticket);
}

void Frames::end(const Storage& storage) {
  results_.note_end_of_recording();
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
  results_.begin_delivery();
  while (unretired_ > 0 && held_.front().pending->frame <= frame) {
    std::rotate(held_.begin(), held_.begin() + 1, held_.begin() + unretired_);
    Held& held = held_[--unretired_];
    transfers_.recordings().remove(*held.pending);
    for (; held.arrays_used > 0; --held.arrays_used) held.arrays[held.arrays_used - 1]->release();
    held.written.clear();
    deliver(held, reader);
  }
}

void Frames::deliver(Held& held, OutputReader& reader) {
  const bool has_run = held.pending->has_run();
  for (const auto& [kernel, ticket, bytes] : held.results)
    results_.deliver(*kernel, ticket, has_run ? bytes : nullptr);
  if (!has_run) return;
  const std::byte* output = held.output->mapped;
  if (fault_size_ > 0) reader.take_fault(output + fault_offset);
  if (log_size_ > 0) reader.take_log(output + fault_offset + fault_size_);
  if (held.runs) held.runs->deliver();
}

}  // namespace tic::rt::gpu
