// Takes a program's CPU code apart into modules that compile alone. A part holds only what its code needs,
// numbered afresh, so that an edit elsewhere in the source leaves it as it was.
#pragma once

#include "codegen/codegen.h"

namespace tic::compiler {

struct Part {
  std::unique_ptr<ir::Module> module;  // its first function is the one to export
  std::string fingerprint;             // of all that decides its code
  // What the part's object must be told of the program.
  std::map<std::string, std::string> task_symbols;
  std::vector<uint32_t> messages;
};

class Parts {
 public:
  // Helpers get names that begin with `prefix` and end with their fingerprints.
  Parts(const ir::Module& program, std::string prefix) : program(program), prefix(std::move(prefix)) {}

  // With its tasks.
  Part of_kernel(const ir::Function& kernel);
  // Of a helper that an earlier part imports.
  const Part& of_helper(const std::string& name) const { return helpers.at(name); }

 private:
  class Extractor;

  const std::string& name_of(const ir::Function& helper);

  const ir::Module& program;
  std::string prefix;
  std::map<int, std::string> names;
  std::map<std::string, Part> helpers;
};

}  // namespace tic::compiler
