// Stacks of the runtime's own, since a caller may be a thread or a fiber with a few KiB.
#pragma once

#include <cstddef>

#include "job.h"

namespace tic::rt::system {

// Has room for any kernel. It is used by one thread at a time. posix_stack.cpp and windows_stack.cpp define
// it.
class Stack {
 public:
  Stack();
  Stack(const Stack&) = delete;
  ~Stack();

  // Calls the function on this stack. It must not throw.
  void enter(void (*function)(const void*), const void* argument);
  // From inside enter(), runs `job` on the stack that called that. The runtimes of many languages accept a
  // callback on no other. It must not throw.
  void visit_caller(Job job);

 private:
  std::byte* memory_;
  void* callers_top_ = nullptr;
#ifdef _WIN32
  void exchange_bounds();

  void* bounds_[3];  // of whichever stack is not in use
#endif
};

// The bytes left on the present stack, or 0 if the system does not know that stack.
size_t free_stack();

// Runs `job`, which must not throw, on a stack that the process keeps for such jobs. Fails without running it
// if there is no memory for one.
void run_on_spare_stack(Job job);

}  // namespace tic::rt::system
