#include "devices/opengl/context_thread.h"

#include <system_error>

#include "error.h"

namespace tic::rt::opengl {

ContextThread::ContextThread() {
  try {
    thread_ = std::thread([this] { serve(); });
  } catch (const std::system_error& error) {
    fail(TIC_SYSTEM_ERROR, "cannot start a thread for OpenGL: ", error.what());
  }
}

ContextThread::~ContextThread() {
  run([this] { stopping_ = true; });
  thread_.join();
}

void ContextThread::run(Job job) {
  if (std::this_thread::get_id() == thread_.get_id()) return job();
  Request request{job};
  std::unique_lock lock(mutex_);
  Request** end = &waiting_;
  while (*end) end = &(*end)->next;
  *end = &request;
  // Both sides notify without the lock, or the woken thread would only block again on it.
  lock.unlock();
  requested_.notify_one();
  lock.lock();
  answered_.wait(lock, [&] { return request.done; });
  if (request.failure) std::rethrow_exception(request.failure);
}

void ContextThread::serve() {
  while (!stopping_) {
    std::unique_lock lock(mutex_);
    requested_.wait(lock, [this] { return waiting_ != nullptr; });
    Request& request = *waiting_;
    waiting_ = request.next;
    lock.unlock();
    try {
      request.job();
    } catch (...) {
      request.failure = std::current_exception();
    }
    lock.lock();
    request.done = true;
    lock.unlock();
    answered_.notify_all();
  }
}

}  // namespace tic::rt::opengl
