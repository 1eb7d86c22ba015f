// For tools that look at a program between passes.
#pragma once

#include "compiler/compiler.h"
#include "compiler/interface.h"
#include "compiler/targets/pipelines.h"

namespace tic::compiler {

// Reads the source, and hands `use` the front end's output and all the passes that a build runs on it for the
// first target. An empty `cpu_variant` means the widest. Returns false if the source has a fault, which goes
// to standard error, and otherwise what `use` does.
bool with_stages(const Options& options, const std::string& cpu_variant,
                 const std::function<bool(ir::Module&, const Pipeline&)>& use);

}  // namespace tic::compiler
