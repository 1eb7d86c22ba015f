// Runs the chunks of a parallel loop on the caller and the pool's workers.
//
// Each thread starts on a contiguous share of its own, so that it meets the same data in loop after loop,
// and then steals from the far end of the others' shares. A loop ends when its chunks have, not when every
// worker has reported, so a worker that is asleep or off its core holds nobody up.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

#include "system/system.h"

namespace tic::rt::cpu {

class ThreadPool {
 public:
  using Task = void (*)(void* captures, int32_t chunk);

  // `threads` counts the caller.
  explicit ThreadPool(uint32_t threads);
  ~ThreadPool();

  // May be called from several threads at once. One has the workers; the others work through their own
  // chunks until the workers are free.
  void run(Task task, void* captures, int32_t chunks) noexcept;

 private:
  // Intel's prefetcher moves cache lines in pairs.
  static constexpr size_t line_size = 128;

  struct Range {
    int32_t begin = 0, end = 0;
  };
  struct alignas(line_size) Share {
    std::atomic<Range> chunks{};
  };
  struct Worker {
    ThreadPool* pool;
    uint32_t index;
    system::Thread thread;
  };

  // Lets threads wait for a condition on sequentially consistent atomics: they spin briefly, then sleep.
  class Signal {
   public:
    void wait_until(const auto& condition, bool yield);
    void wake(uint32_t most);

   private:
    std::atomic<uint32_t> sleepers_{0};
    std::mutex mutex_;
    std::condition_variable changed_;
  };

  void run_shared(Task task, void* captures, Range chunks);
  void serve(uint32_t worker);
  // Gives whether this thread was the last to finish.
  bool work(uint32_t self);
  int32_t drain(Share& share, bool from_front);
  void stop();

  std::vector<Share> shares_;
  std::vector<Worker> workers_;
  bool oversubscribed_;

  // The current loop. A thread may read the task only while it holds an unfinished chunk.
  alignas(line_size) std::atomic<uint32_t> generation_{0};
  std::atomic<uint32_t> share_count_{0};
  std::atomic<bool> stopping_{false};
  Task task_ = nullptr;
  void* captures_ = nullptr;

  alignas(line_size) std::atomic<int32_t> unfinished_{0};
  alignas(line_size) std::atomic<bool> in_use_{false};
  Signal started_, finished_;
};

}  // namespace tic::rt::cpu
