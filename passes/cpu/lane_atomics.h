// Atomics in vector code run one lane after another, since lanes may collide.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// `widened` gives an operand as a vector, or as a scalar if all lanes share it. A null mask means all lanes.
// Returns a vector of old values for each atomic.
ir::Values run_atomics(ir::Builder& builder, const std::vector<const ir::Instruction*>& atomics,
                       const std::function<ir::Value*(ir::Value*)>& widened, ir::Value* mask, int width);

}  // namespace tic::passes
