// The passes that each target runs, in order.
#pragma once

#include <vector>

#include "compiler/compiler.h"
#include "compiler/program.h"
#include "passes/pass.h"

namespace tic::compiler {

using Pipeline = std::vector<passes::Pass>;

// The field stage, which all targets share.
Pipeline common_pipeline(Program& program, bool optimize, int64_t checkpoint_mebibytes = 0);
// What all CPU variants share, and then each one's own.
Pipeline cpu_pipeline(bool optimize);
Pipeline cpu_variant_pipeline(int width, bool optimize);
Pipeline gpu_pipeline(Target target, bool optimize);
// What follows that. It adds to the program's messages, so targets take turns.
Pipeline closing_pipeline(Program& program, Target target);

}  // namespace tic::compiler
