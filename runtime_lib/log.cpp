#include "log.h"

#include <cstdio>
#include <memory>
#include <mutex>

#include "system/system.h"

namespace tic::rt {
namespace {

// Held during a callback, so that once tic_set_log has returned the old one is not in use.
std::mutex mutex;
const system::AfterFork unlock([] { std::construct_at(&mutex); });
TicLogCallback log_callback = nullptr;
void* log_user = nullptr;
// Then this thread holds the mutex.
thread_local bool is_in_callback = false;

// Gives false if there is no callback. It is not told of the failures of its own calls.
bool call_back(TicLogLevel level, const char* message) {
  if (is_in_callback) return true;
  const std::lock_guard lock(mutex);
  if (!log_callback) return false;
  const std::unique_ptr<bool, void (*)(bool*)> leave(&is_in_callback, [](bool* flag) { *flag = false; });
  is_in_callback = true;
  log_callback(log_user, level, message);
  return true;
}

}  // namespace

void set_log(TicLogCallback callback, void* user) {
  std::unique_lock lock(mutex, std::defer_lock);
  if (!is_in_callback) lock.lock();
  log_callback = callback;
  log_user = user;
}

void log(TicLogLevel level, const char* message) {
  if (!call_back(level, message) && level == TIC_LOG_PRINT) std::printf("%s\n", message);
}

void log_or_show(TicLogLevel level, const char* message) {
  if (!call_back(level, message))
    std::fprintf(stderr, "tic: %s: %s\n", level == TIC_LOG_ERROR ? "error" : "warning", message);
}

}  // namespace tic::rt
