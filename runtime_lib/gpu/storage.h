// An instance's buffers. When one grows they get a new Storage, and work in flight keeps the old one.
#pragma once

#include "gpu/memory.h"

namespace tic::rt::gpu {

struct Storage {
  const Buffer& buffer(size_t index) const { return on_gpu(*buffers[index]).buffer(); }
  Range at(const Address& address, size_t size) const {
    return {&buffer(address.buffer), address.offset, size};
  }

  std::vector<std::shared_ptr<Memory>> buffers;
  std::unique_ptr<BindingPool> pool;  // for the tasks that bind nothing else
};

}  // namespace tic::rt::gpu
