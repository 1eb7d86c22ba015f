#include "compiler/frontend/clang/watchdog.h"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <thread>

namespace tic::compiler {
namespace {

using namespace std::chrono_literals;

constexpr int64_t max_memory_growth = 700 << 20;
// CPU time, so that a busy machine does not matter. Clang's limit on the steps of one constant expression
// is reached in under a second.
constexpr auto max_stall = 4s;
constexpr auto poll_interval = 10ms;

struct Watch {
  std::recursive_mutex mutex;
  std::condition_variable_any ended;
  std::thread poller;
  Diagnostics* diagnostics = nullptr;
  Diagnostics::Entry place;
  bool has_moved = false;
  std::new_handler outer_handler = nullptr;
} watch;

int64_t resident_bytes() {
  int64_t mapped_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

[[noreturn]] void stop_for_memory() {
  Watchdog::stop("reading the source up to here takes more than " + std::to_string(max_memory_growth >> 20) +
                 " MiB of memory; keep large data in a Field, or split the file");
}

void poll(clockid_t clock, int64_t most_resident) {
  auto last_move = read_clock(clock);
  std::unique_lock lock(watch.mutex);
  while (!watch.ended.wait_for(lock, poll_interval, [] { return watch.diagnostics == nullptr; })) {
    if (std::exchange(watch.has_moved, false)) last_move = read_clock(clock);
    if (resident_bytes() > most_resident) stop_for_memory();
    if (read_clock(clock) - last_move > max_stall)
      Watchdog::stop("reading this line takes more than " + std::to_string(max_stall.count()) +
                     " seconds; compute less at compile time, or simplify its types");
  }
}

}  // namespace

Watchdog::Watchdog(const std::string& source, Diagnostics& diagnostics) {
  clockid_t clock{};
  pthread_getcpuclockid(pthread_self(), &clock);
  watch.diagnostics = &diagnostics;
  watch.place = {.file = source, .line = 1, .column = 1};
  watch.outer_handler = std::set_new_handler(stop_for_memory);
  watch.poller = std::thread(poll, clock, resident_bytes() + max_memory_growth);
}

Watchdog::~Watchdog() {
  {
    std::scoped_lock lock(watch.mutex);
    watch.diagnostics = nullptr;
  }
  watch.ended.notify_one();
  watch.poller.join();
  std::set_new_handler(watch.outer_handler);
}

void Watchdog::reach(const clang::PresumedLoc& place) {
  if (place.isInvalid()) return;
  std::scoped_lock lock(watch.mutex);
  watch.place.file = place.getFilename();
  watch.place.line = place.getLine();
  watch.place.column = place.getColumn();
  watch.has_moved = true;
}

void Watchdog::stop(const std::string& text) {
  // Never released, which holds the other thread at its next step.
  watch.mutex.lock();
  watch.diagnostics->add({"error", text, watch.place.file, watch.place.line, watch.place.column});
  watch.diagnostics->finish();
  std::quick_exit(1);
}

}  // namespace tic::compiler
