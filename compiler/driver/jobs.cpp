#include "compiler/driver/jobs.h"

#include <pthread.h>

#include <future>
#include <system_error>

#include "compiler/driver/crashes.h"

namespace tic::compiler {
namespace {

// Address space only: pages are used as the stack reaches them.
constexpr size_t stack_size = size_t{256} << 20;

void* run_task(void* task) {
  CrashReporter reporter;
  (*static_cast<std::packaged_task<void()>*>(task))();
  return nullptr;
}

}  // namespace

void run_jobs(const std::vector<std::function<void()>>& jobs) {
  std::vector<std::packaged_task<void()>> tasks(jobs.begin(), jobs.end());
  std::vector<pthread_t> threads;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  int error = 0;
  for (auto& task : tasks) {
    pthread_t thread{};
    error = pthread_create(&thread, &attributes, run_task, &task);
    if (error != 0) break;
    threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
  if (error != 0)
    throw std::system_error(error, std::generic_category(),
                            "cannot start a thread with " + std::to_string(stack_size >> 20) +
                                " MiB of address space for its stack; check 'ulimit -v' and 'ulimit -u'");
  for (auto& task : tasks) task.get_future().get();
}

}  // namespace tic::compiler
