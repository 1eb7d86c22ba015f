// Parses a source file with Clang and lowers what its kernels can reach to field-stage IR.
#pragma once

#include <set>

#include "compiler/driver/diagnostics.h"
#include "compiler/interface.h"

namespace tic::compiler {

// Returns null if any diagnostic was an error. Either way, it adds the files that it read to `inputs`.
std::unique_ptr<ir::Module> read_program(const Options& options, Diagnostics& diagnostics,
                                         std::set<std::filesystem::path>& inputs);

}  // namespace tic::compiler
