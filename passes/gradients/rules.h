// The derivative of each arithmetic op, in one form that serves both modes.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// Whether the result of this pure op varies with its operand k.
bool has_derivative(const ir::Instruction& instruction, size_t k);

// The values that `times_partial` asks for.
ir::Values partial_inputs(const ir::Instruction& instruction, size_t k);

// `factor` times the partial derivative by operand k, in the type of `factor`. A zero factor gives zero even
// if the derivative is not finite, so what an untaken branch computed does no harm.
ir::Value* times_partial(ir::Builder& builder, const ir::Instruction& instruction, size_t k,
                         ir::Value* factor, const std::function<ir::Value*(ir::Value*)>& primal);

// The value, with the derivative of the guide.
ir::Value* derived(ir::Builder& builder, ir::Value* value, ir::Value* guide);
// The value without its derivative.
ir::Value* stopped(ir::Builder& builder, ir::Value* value);

}  // namespace tic::passes
