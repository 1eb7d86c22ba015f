// The types that a target's code may not use.
#pragma once

#include "compiler/compiler.h"
#include "ir/ir.h"

namespace tic::compiler {

// Throws SourceError at the code that needs a capability which the target lacks or --disable turned off.
void refuse_missing_capabilities(const Options& options, Target target, const ir::Module& module);

}  // namespace tic::compiler
