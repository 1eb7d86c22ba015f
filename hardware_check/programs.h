// Runs the checks that are programs of their own. None outlives this process.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tic::hardware_check {

struct ProgramOutcome {
  bool has_succeeded = false;
  bool cannot_run = false;  // it said so with the exit status 77, or it or a library of it is missing
  std::string output;       // on standard output and standard error

  std::string last_line() const { return output.substr(output.rfind('\n') + 1); }
};

// Calls `on_output` whenever the program has written more.
ProgramOutcome run_program(const std::vector<std::string>& words, const std::function<void()>& on_output);

}  // namespace tic::hardware_check
