// A bundle's tasks on one device: compiled on first use, and shared by its instances.
#pragma once

#include "gpu/backend.h"

namespace tic::rt::gpu {

class Pipelines {
 public:
  Pipelines(std::unique_ptr<Code> code, size_t task_count) : code_(std::move(code)), pipelines_(task_count) {}

  // Inside Backend::enter, on any thread.
  const Pipeline& of_task(size_t task) {
    const std::lock_guard lock(mutex_);
    if (!pipelines_[task]) pipelines_[task] = code_->compile(task);
    return *pipelines_[task];
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Code> code_;
  std::vector<std::unique_ptr<Pipeline>> pipelines_;
};

}  // namespace tic::rt::gpu
