#include "ir/activity.h"

#include <array>
#include <stdexcept>

#include "ir/ir.h"

namespace tic::ir {
namespace {

// Plain characters, which are still readable after a crash.
struct Activity {
  void append(std::string_view part) { size += part.copy(text.data() + size, text.size() - size); }

  std::array<char, 512> text{};
  size_t size = 0, name_size = 0;
};

thread_local Activity activity;

void note(std::string_view kind, std::string_view name) {
  if (activity.name_size == 0) return;
  activity.size = activity.name_size;
  for (std::string_view part : std::initializer_list<std::string_view>{", ", kind, " '", name, "'"})
    activity.append(part);
}

}  // namespace

void detail::run_activity(std::string_view name, const std::function<void()>& work) {
  struct Restore {
    ~Restore() { activity = outer; }
    Activity outer;
  } restore{activity};
  activity.size = 0;
  activity.append(name);
  activity.name_size = activity.size;
  try {
    work();
  } catch (const SourceError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw std::logic_error(std::string(current_activity()) + ": " + error.what());
  }
}

void note_kernel(std::string_view name) { note("kernel", name); }

void note_function(const Function& function) {
  note(function.kind == FunctionKind::helper ? "function" : "kernel", function.name);
}

void note_whole_module() { activity.size = activity.name_size; }

std::string_view current_activity() { return {activity.text.data(), activity.size}; }

}  // namespace tic::ir
