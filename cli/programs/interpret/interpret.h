// Runs a pipeline, and interprets the same calls at some of its stages.
#pragma once

#include <ostream>

#include "compiler/driver/stages.h"
#include "ir/interpreter/interpreter.h"

namespace tic::cli {

struct Interpretation {
  std::vector<std::string> calls, settings;
  bool runs_tests = false;
  std::string test_filter;
  // Each is "frontend", "last", a pass, or as in "simplify:2" a later run of one.
  std::vector<std::string> stages;
  bool at_every_pass = false;
  std::filesystem::path coverage;  // to write, if not empty
  ir::interpreter::Options machine;
};

// Prints the first stage's results to `out`. Tells `errors` of a failed call, and of the first later stage
// that does something else. Returns whether there was neither.
bool interpret(const Interpretation& request, ir::Module& module, const compiler::Pipeline& pipeline,
               std::ostream& out, std::ostream& errors);

// As JSON, in the words of a coverage file.
std::string all_ops_and_passes();

}  // namespace tic::cli
