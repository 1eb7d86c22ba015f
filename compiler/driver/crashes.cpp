#include "compiler/driver/crashes.h"

#include <llvm/Support/ErrorHandling.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "ir/activity.h"

namespace tic::compiler {
namespace {

constexpr size_t stack_size = 64 << 10;
constexpr std::pair<int, const char*> crashes[] = {{SIGSEGV, "segmentation fault"}, {SIGBUS, "bus error"},
                                                   {SIGILL, "illegal instruction"}, {SIGTRAP, "trap"},
                                                   {SIGFPE, "arithmetic fault"},    {SIGABRT, "abort"}};

// Allocates nothing and runs no destructor, since the heap may be damaged and other threads are at work.
[[noreturn]] void exit_with(std::string_view source, std::string_view cause) {
  char line[2048];
  size_t size = 0;
  for (std::string_view part : std::initializer_list<std::string_view>{
           "tic: error: ", internal_error_prefix, ir::current_activity(), ": ", source, cause})
    size += part.copy(line + size, sizeof line - 1 - size);
  line[size++] = '\n';
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, line, size);
  _exit(1);
}

void on_signal(int number) {
  if (!ir::current_activity().empty())
    exit_with("", std::ranges::find(crashes, number, &std::pair<int, const char*>::first)->second);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void install_handlers() {
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { exit_with("LLVM: ", reason); });
  for (auto [number, name] : crashes) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    // A sanitizer's handler says more.
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

CrashReporter::CrashReporter() : stack(stack_size) {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  stack_t own{.ss_sp = stack.data(), .ss_size = stack.size()};
  sigaltstack(&own, &earlier_stack);
}

CrashReporter::~CrashReporter() { sigaltstack(&earlier_stack, nullptr); }

}  // namespace tic::compiler
