#include "devices/graphics/layer.h"

#include <utility>

#include "error.h"

namespace tic::rt::graphics {

Layer::~Layer() {
  if (calls.release) calls.release(calls.user);
}

void Layer::run(Job job) {
  const std::lock_guard lock(mutex_);
  ++depth_;
  try {
    job();
  } catch (...) {
    // The first failure is the one to report.
    if (--depth_ == 0 && std::exchange(has_commands_, false) &&
        calls.submit(calls.user, submitted_ + 1) == TIC_OK)
      ++submitted_;
    throw;
  }
  if (--depth_ == 0) submit();
}

void Layer::clean_up(Job job) noexcept {
  const std::lock_guard lock(mutex_);
  job();
}

void Layer::check(TicStatus status, std::string_view action) const {
  if (status == TIC_OK) return;
  const char* cause = calls.describe_failure ? calls.describe_failure(calls.user) : nullptr;
  fail(status, "'", name, "' could not ", action, ": ", cause ? cause : "it gave no reason");
}

// A command that fails may have opened a list.
void Layer::command(TicStatus status, std::string_view action) {
  has_commands_ = true;
  check(status, action);
}

void Layer::barrier() {
  if (calls.barrier) command(calls.barrier(calls.user), "order its commands");
}

uint64_t Layer::submit() {
  if (!std::exchange(has_commands_, false)) return submitted_;
  check(calls.submit(calls.user, submitted_ + 1), "submit commands");
  return ++submitted_;
}

bool Layer::has_ended(uint64_t number, bool blocks) {
  if (number <= ended_) return true;
  bool have_ended = false;
  check(calls.poll(calls.user, number, blocks, &have_ended), "wait for the device");
  if (have_ended) ended_ = number;
  return have_ended;
}

LayerBuffer::LayerBuffer(Layer& layer, size_t size, TicBufferUse use)
    : Buffer(0, size), use(use), layer_(layer) {
  layer.check(layer.calls.create_buffer(layer.calls.user, size, use, &handle),
              concat("allocate ", size, " bytes"));
  if (handle == 0) fail(TIC_SYSTEM_ERROR, "'", layer.name, "' gave a buffer the handle 0");
}

LayerBuffer::~LayerBuffer() {
  layer_.clean_up([&] { layer_.calls.destroy_buffer(layer_.calls.user, handle, use); });
}

void LayerBuffer::read(size_t offset, void* data, size_t count) {
  for (const uint64_t last = layer_.submit(); !layer_.has_ended(last, true);) continue;
  const TicBufferRange range{handle, offset, count};
  layer_.check(layer_.calls.read_buffer(layer_.calls.user, &range, data), "read from the device");
}

}  // namespace tic::rt::graphics
