// Compiles a large program's CPU code kernel by kernel, on all cores, and takes from the cache what has not
// changed.
#pragma once

#include <functional>

#include "compiler/bundle/bundle.h"

namespace tic::compiler {

// Whether that is quicker than compiling each variant whole. Windows' objects cannot be joined.
bool gains_by_parts(const CpuCode& cpu);

// Runs a variant's passes on a module.
using LowerVariant = std::function<void(ir::Module&, const codegen::CpuVariant&)>;

// Fills in the objects, from the module and the symbols.
void compile_in_parts(const Options& options, CpuCode& cpu, const LowerVariant& lower);

}  // namespace tic::compiler
