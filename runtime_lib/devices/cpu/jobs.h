// The chunks of one parallel loop, as jobs for the caller's job system. Its threads and fibers may have any
// floating-point mode and hardly any stack.
#pragma once

#include <tic/runtime.h>

#include <array>

#include "devices/cpu/thread_pool.h"

namespace tic::rt::cpu {

constexpr int32_t max_chunks = 512;

class Jobs {
 public:
  Jobs(ThreadPool::Task task, void* captures, int32_t chunks)
      : task_(task), captures_(captures), chunks_(chunks) {}

  void give_to(const TicJobSystem& system) { system.run(system.user, run_one, this, chunks_); }
  // On this thread, runs those that found no memory for a stack.
  void run_the_rest();

 private:
  static void run_one(void* jobs, int32_t chunk) noexcept;

  ThreadPool::Task task_;
  void* captures_;
  int32_t chunks_;
  std::array<bool, max_chunks> is_left_{};
};

}  // namespace tic::rt::cpu
