// The calls of an engine's graphics layer, with what its one queue has been given.
#pragma once

#include <tic/graphics.h>

#include <mutex>

#include "gpu/backend.h"

namespace tic::rt::graphics {

class Layer {
 public:
  explicit Layer(const TicGraphicsDesc& calls) : calls(calls) {}
  Layer(const Layer&) = delete;
  ~Layer();

  // One thread at a time runs jobs. The outermost submits what is left, as the next may be on another thread.
  void run(Job job);
  // For destructors.
  void clean_up(Job job) noexcept;

  // The rest is for jobs. `action` completes "could not ...".
  void check(TicStatus status, std::string_view action) const;
  void command(TicStatus status, std::string_view action);
  void barrier();
  // Gives the number of the submission that has the last command.
  uint64_t submit();
  bool has_ended(uint64_t number, bool blocks);

  const TicGraphicsDesc calls;
  std::string name;

 private:
  std::recursive_mutex mutex_;
  int depth_ = 0;
  bool has_commands_ = false;
  uint64_t submitted_ = 0, ended_ = 0;
};

class LayerBuffer final : public gpu::Buffer {
 public:
  LayerBuffer(Layer& layer, size_t size, TicBufferUse use);
  ~LayerBuffer() override;

  void read(size_t offset, void* data, size_t count) override;

  const TicBufferUse use;

 private:
  Layer& layer_;
};

}  // namespace tic::rt::graphics
