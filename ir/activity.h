// What each thread is working on, so that an internal error can name the pass and the kernel.
#pragma once

#include <functional>
#include <string_view>

namespace tic::ir {

struct Function;

namespace detail {
void run_activity(std::string_view name, const std::function<void()>& work);
}

// Runs a pass, an emitter or the front end. A SourceError or a lack of memory goes through. Any other
// exception is a fault in tic, and becomes a std::logic_error whose text starts with `current_activity()`.
template <class Work>
auto run_activity(std::string_view name, const Work& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    detail::run_activity(name, work);
  } else {
    decltype(work()) result;
    detail::run_activity(name, [&] { result = work(); });
    return result;
  }
}

// The running activity has turned to this kernel, or to one of its tasks.
void note_kernel(std::string_view name);
void note_function(const Function& function);
void note_whole_module();

// As in "pass simplify, kernel 'blur'", or empty between activities. A signal handler may call it.
std::string_view current_activity();

}  // namespace tic::ir
