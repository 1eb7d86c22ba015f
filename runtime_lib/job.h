// Refers to a callable, without owning it or allocating.
#pragma once

namespace tic::rt {

class Job {
 public:
  template <class Function>
  Job(const Function& function)
      : function_(&function), call_([](const void* erased) { (*static_cast<const Function*>(erased))(); }) {}

  void operator()() const { call_(function_); }
  // For where a plain function and its argument are wanted.
  static void run(const void* job) { (*static_cast<const Job*>(job))(); }

 private:
  const void* function_;
  void (*call_)(const void*);
};

}  // namespace tic::rt
