// Ends the process, with an error at the line being read, when a source is too much for the front end.
// Clang can be neither interrupted nor unwound, so there is no gentler way out.
#pragma once

#include <string>

#include "compiler/driver/diagnostics.h"
#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

// While it lives, it watches the process's memory and this thread's progress. There is one at a time.
class Watchdog {
 public:
  Watchdog(const std::string& source, Diagnostics& diagnostics);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  // Tells it that the front end has got as far as this piece of the user's source.
  static void reach(const clang::PresumedLoc& place);
  [[noreturn]] static void stop(const std::string& text);
};

}  // namespace tic::compiler
