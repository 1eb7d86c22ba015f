#include "devices/cpu/thread_pool.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>

#include "error.h"

namespace tic::rt::cpu {
namespace {

// Long enough to bridge the serial code between loops, short enough to give cores back within a frame.
constexpr auto spin_time = std::chrono::microseconds(100);
// Kernels need up to 1 MiB, and the default depends on the C library and on `ulimit -s`.
constexpr size_t stack_size = size_t{8} << 20;

void pause_core() {
#if defined(__x86_64__) || defined(_M_X64)
  _mm_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

void ThreadPool::Signal::wait_until(const auto& condition, bool yield) {
  auto spin = [&] {
    // Reading the clock costs as much as a few pauses.
    for (int i = 0; i < (yield ? 1 : 32); ++i) {
      if (condition()) return true;
      yield ? std::this_thread::yield() : pause_core();
    }
    return false;
  };
  if (spin()) return;
  const auto deadline = std::chrono::steady_clock::now() + spin_time;
  while (std::chrono::steady_clock::now() < deadline) {
    if (spin()) return;
  }
  std::unique_lock lock(mutex_);
  ++sleepers_;
  changed_.wait(lock, condition);
  --sleepers_;
}

void ThreadPool::Signal::wake(uint32_t most) {
  const uint32_t sleepers = sleepers_;
  if (sleepers == 0) return;
  // A thread that has counted itself but is not yet waiting holds the mutex.
  mutex_.lock();
  mutex_.unlock();
  if (most >= sleepers) return changed_.notify_all();
  for (uint32_t i = 0; i < most; ++i) changed_.notify_one();
}

ThreadPool::ThreadPool(uint32_t threads)
    : shares_(threads), oversubscribed_(threads > system::usable_cores()) {
  workers_.reserve(threads - 1);
  for (uint32_t index = 1; index < threads; ++index) {
    Worker& worker = workers_.emplace_back(Worker{this, index});
    auto serve = [](void* argument) {
      const auto* self = static_cast<const Worker*>(argument);
      self->pool->serve(self->index);
    };
    worker.thread = {serve, &worker};
    if (const int error = system::start_thread(worker.thread, stack_size)) {
      workers_.pop_back();
      stop();
      fail(TIC_SYSTEM_ERROR, "cannot start ", threads, " threads: ", std::generic_category().message(error));
    }
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  stopping_ = true;
  ++generation_;
  started_.wake(UINT32_MAX);
  for (const Worker& worker : workers_) system::join_thread(worker.thread);
}

void ThreadPool::run(Task task, void* captures, int32_t chunks) noexcept {
  for (int32_t chunk = 0; chunk < chunks; ++chunk) {
    const bool worth_sharing = chunks - chunk > 1 && !workers_.empty();
    if (worth_sharing && !in_use_.exchange(true, std::memory_order_acquire)) {
      run_shared(task, captures, {chunk, chunks});
      in_use_.store(false, std::memory_order_release);
      return;
    }
    task(captures, chunk);
  }
}

void ThreadPool::run_shared(Task task, void* captures, Range chunks) {
  const int64_t count = chunks.end - chunks.begin;
  const auto share_count = static_cast<uint32_t>(std::min<int64_t>(count, std::ssize(shares_)));
  task_ = task;
  captures_ = captures;
  share_count_.store(share_count, std::memory_order_relaxed);
  unfinished_.store(static_cast<int32_t>(count), std::memory_order_relaxed);
  auto boundary = [&](uint32_t share) {
    return static_cast<int32_t>(chunks.begin + count * share / share_count);
  };
  for (uint32_t i = 0; i < share_count; ++i) {
    shares_[i].chunks.store({boundary(i), boundary(i + 1)}, std::memory_order_release);
  }
  ++generation_;
  started_.wake(share_count - 1);
  if (!work(0)) finished_.wait_until([this] { return unfinished_ == 0; }, oversubscribed_);
}

void ThreadPool::serve(uint32_t worker) {
  for (uint32_t seen = 0;;) {
    started_.wait_until([&] { return generation_ != seen; }, oversubscribed_);
    seen = generation_;
    if (stopping_) return;
    if (work(worker)) finished_.wake(1);
  }
}

bool ThreadPool::work(uint32_t self) {
  // A late worker may see the count of an earlier loop. That is harmless: every share is either empty or
  // part of the current loop, and the caller visits them all.
  const uint32_t share_count = share_count_.load(std::memory_order_relaxed);
  int32_t done = 0;
  for (uint32_t i = 0; i < share_count; ++i) {
    const uint32_t share = (self + i) % share_count;
    done += drain(shares_[share], share == self);
  }
  return done > 0 && unfinished_.fetch_sub(done) == done;
}

int32_t ThreadPool::drain(Share& share, bool from_front) {
  int32_t done = 0;
  Range range = share.chunks.load(std::memory_order_relaxed);
  while (range.begin < range.end) {
    const Range rest = from_front ? Range{range.begin + 1, range.end} : Range{range.begin, range.end - 1};
    if (!share.chunks.compare_exchange_weak(range, rest, std::memory_order_acquire,
                                            std::memory_order_relaxed)) {
      continue;
    }
    task_(captures_, from_front ? range.begin : rest.end);
    ++done;
    range = rest;
  }
  return done;
}

}  // namespace tic::rt::cpu
