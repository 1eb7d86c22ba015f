// What --exact needs. Without it none of these does anything. All but the last run before the targets part,
// so every target gets the same decisions.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Runs the iterations of a parallel loop one by one if their order would show, other than in a float sum.
bool order_updates(ir::Function& function);
TIC_PASS(order_updates, .needs = bounded, .before = dense);

// Adds the shares of a float reduction in one fixed tree. Terms that come in no fixed order go into wide
// integers, whose sum has no rounding.
bool order_sums(ir::Module& module);
TIC_PASS(order_sums, .needs = dense, .before = without_half);

// Forbids fusing. Where the bits of a computed float can be seen, makes a subnormal zero and a NaN the usual
// one.
bool settle_floats(ir::Function& function);
TIC_PASS(settle_floats, .needs = without_half | logged, .before = placed);

// Makes arithmetic treat subnormals as x86 does in its flushing mode, whether the hardware keeps them or not.
bool flush_subnormals(ir::Function& function);
TIC_PASS(flush_subnormals, .needs = without_half, .before = split);

}  // namespace tic::passes
