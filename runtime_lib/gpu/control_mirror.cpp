#include "gpu/control_mirror.h"

#include <algorithm>

namespace tic::rt::gpu {
namespace {

// The result comes last.
constexpr size_t read_back_offset = 0, log_count_offset = word_size, fault_offset = 2 * word_size;

}  // namespace

size_t possible_fault_size(const Bundle& bundle, const Control& control) {
  return std::ranges::any_of(bundle.messages, &Message::is_fault) ? control.fault_size : 0;
}

ControlMirror::ControlMirror(Transfers& transfers, const Bundle& bundle, const Control& control)
    : control_(control),
      fault_size_(possible_fault_size(bundle, control)),
      result_offset_(fault_offset + control.fault_size),
      buffer_(allocate(transfers.backend(), result_offset_ + control.result_size, Residence::host)) {
  if (buffer_->mapped) {
    std::memset(buffer_->mapped, 0, buffer_->size);
    return;
  }
  fetched_.resize(buffer_->size);
  transfers.run("make an instance", [&] { transfers.encoder().fill(all_of(*buffer_), 0); });
}

ControlView ControlMirror::view() {
  std::byte* words = buffer_->mapped ? buffer_->mapped : fetched_.data();
  return {words + fault_offset, words + result_offset_, words + log_count_offset};
}

void ControlMirror::refresh(Encoder& encoder, const Storage& storage, bool with_result) {
  auto copy = [&](const Address& from, size_t to, size_t size) {
    if (size == 0) return;
    encoder.copy(storage.at(from, size), {buffer_.get(), to, size});
    is_newer_ = !fetched_.empty();
  };
  copy(control_.fault, fault_offset, fault_size_);
  copy(control_.result, result_offset_, with_result ? control_.result_size : 0);
  copy(control_.log, log_count_offset, control_.log_words > 0 ? word_size : 0);
}

void ControlMirror::fetch() {
  if (is_newer_) buffer_->read(0, fetched_.data(), fetched_.size());
  is_newer_ = false;
}

uint32_t ControlMirror::read_back(Encoder& encoder, const Range& word) {
  encoder.copy(word, {buffer_.get(), read_back_offset, word_size});
  encoder.finish();
  uint32_t value = 0;
  buffer_->read(read_back_offset, &value, sizeof value);
  return value;
}

}  // namespace tic::rt::gpu
