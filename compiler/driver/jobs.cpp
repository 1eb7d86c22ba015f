#include "compiler/driver/jobs.h"

#include <pthread.h>

#include <atomic>
#include <future>
#include <system_error>
#include <thread>

#include "compiler/driver/crashes.h"

namespace tic::compiler {
namespace {

// Address space only: pages are used as the stack reaches them.
constexpr size_t stack_size = size_t{256} << 20;

// A few jobs all run at once, since their lengths differ.
constexpr unsigned min_threads = 4;

struct Queue {
  std::vector<std::packaged_task<void()>> tasks;
  std::atomic<size_t> taken = 0;
};

void* run_tasks(void* shared) {
  CrashReporter reporter;
  Queue& queue = *static_cast<Queue*>(shared);
  for (size_t next = queue.taken++; next < queue.tasks.size(); next = queue.taken++) queue.tasks[next]();
  return nullptr;
}

}  // namespace

void run_jobs(const std::vector<std::function<void()>>& jobs) {
  Queue queue{{jobs.begin(), jobs.end()}};
  size_t count = std::min<size_t>(jobs.size(), std::max(min_threads, std::thread::hardware_concurrency()));
  std::vector<pthread_t> threads;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  int error = 0;
  while (threads.size() < count) {
    pthread_t thread{};
    error = pthread_create(&thread, &attributes, run_tasks, &queue);
    if (error != 0) break;
    threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
  if (error != 0)
    throw std::system_error(error, std::generic_category(),
                            "cannot start a thread with " + std::to_string(stack_size >> 20) +
                                " MiB of address space for its stack; check 'ulimit -v' and 'ulimit -u'");
  for (auto& task : queue.tasks) task.get_future().get();
}

}  // namespace tic::compiler
