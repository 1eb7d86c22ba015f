#include <atomic>

#include "system/stack.h"

namespace tic::rt::system {
namespace {

// The list only grows, to the most that were in use at once. It has no lock that a fork could leave held.
struct alignas(128) Spare {
  std::atomic<bool> is_taken{true};
  Spare* next = nullptr;
  Stack stack;

  bool take() { return !is_taken.load(std::memory_order_relaxed) && !is_taken.exchange(true); }
};
std::atomic<Spare*> spares{nullptr};

Spare& take_spare() {
  // Only a hint, which keeps threads off each other's cache lines: a fiber may end on another thread.
  thread_local Spare* latest = nullptr;
  if (latest && latest->take()) return *latest;
  for (latest = spares; latest; latest = latest->next) {
    if (latest->take()) return *latest;
  }
  latest = new Spare;
  latest->next = spares;
  while (!spares.compare_exchange_weak(latest->next, latest)) continue;
  return *latest;
}

}  // namespace

void run_on_spare_stack(Job job) {
  Spare& spare = take_spare();
  spare.stack.enter(Job::run, &job);
  spare.is_taken.store(false, std::memory_order_release);
}

}  // namespace tic::rt::system
