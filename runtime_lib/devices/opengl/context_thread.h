// The thread on which a device's context is current for all its life.
//
// Borrowing the caller's thread instead would fail where that has a GLX context, could not restore a context
// that awaits deletion, and would flush the caller's context at every call.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "job.h"

namespace tic::rt::opengl {

class ContextThread {
 public:
  ContextThread();
  ~ContextThread();

  // Returns when `job` has run on the thread, and passes on its exception. Callers take turns in the order of
  // their arrival. Inside a job it is a plain call.
  void run(Job job);

 private:
  struct Request {
    Job job;
    std::exception_ptr failure;
    bool done = false;
    Request* next = nullptr;
  };

  void serve();

  std::mutex mutex_;
  std::condition_variable requested_, answered_;
  Request* waiting_ = nullptr;  // oldest first; each lives on its caller's stack
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tic::rt::opengl
