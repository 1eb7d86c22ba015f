// Runs calls, as the command line spells them, on the interpreter.
#pragma once

#include "compiler/interface.h"
#include "ir/interpreter/interpreter.h"

namespace tic::cli {

struct Call {
  std::string kernel_name;
  compiler::Kernel kernel;
  ir::interpreter::Arguments arguments;
};

// Takes `kernel(arguments)`.
Call parse_call(const ir::Module& module, const std::string& text);

// All that a host sees of a call, in the words of `tic run`.
struct Effects {
  std::vector<std::string> printed;
  bool dropped_output = false;
  std::string result;               // empty without one
  std::vector<std::string> arrays;  // the writable ones, each "name = elements"
  std::string failed_check;
  std::string trap;  // why the interpreter stopped
};

Effects run_call(const ir::Module& module, ir::interpreter::Instance& instance, const Call& call);

// How `actual` differs, or nothing. Iterations have no order, so neither have their lines or failed checks.
std::optional<std::string> difference(Effects expected, Effects actual);

}  // namespace tic::cli
