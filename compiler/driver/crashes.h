// Turns a crash, an abort or a fatal error of LLVM into an internal error that names the thread's activity,
// and exit status 1. Between activities, as in a kernel that `tic run` launches, a signal does what it always
// did.
#pragma once

#include <csignal>
#include <vector>

namespace tic::compiler {

inline constexpr const char* internal_error_prefix = "internal error, a fault in tic: ";

// One for each thread of the compiler. It has the stack on which a stack overflow is reported.
class CrashReporter {
 public:
  CrashReporter();
  CrashReporter(const CrashReporter&) = delete;
  CrashReporter& operator=(const CrashReporter&) = delete;
  ~CrashReporter();

 private:
  std::vector<char> stack;
  stack_t earlier_stack{};
};

}  // namespace tic::compiler
