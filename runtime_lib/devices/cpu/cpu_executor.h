// Runs a bundle's native code on the calling thread and a pool of workers.
#pragma once

#include "devices/cpu/thread_pool.h"
#include "devices/device.h"

namespace tic::rt::cpu {

using NativeKernel = void (*)(const void* launch);

// What a device lends its instances.
struct Resources {
  TicAllocator allocator;
  TicJobSystem jobs;
  uint32_t threads;
  std::unique_ptr<ThreadPool> pool;
  uint32_t generation = system::process_generation();  // of the process that has the pool's threads
};

std::unique_ptr<Executor> make_executor(const Target& target, std::span<const NativeKernel> kernels,
                                        Resources& resources);

}  // namespace tic::rt::cpu
