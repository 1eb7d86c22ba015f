// What --exact needs. Without it only the first of these does anything. All but the last two run before the
// targets part, so every target gets the same decisions.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Adds a kernel that hashes the fields' values, if the build asks for one.
bool add_state_hash(ir::Module& module);
TIC_PASS(add_state_hash, .needs = differentiated, .before = checks_worded);

// Adds kernels by which the runtime finds out whether a device computes as it must.
bool add_device_trials(ir::Module& module);
TIC_PASS(add_device_trials, .needs = dense, .before = without_half);

// Where the order of a parallel loop's iterations would show, other than in a float sum, makes it that of
// their indices: by counting ahead what each draws from a counter or a list, or else by running them one by
// one.
bool order_updates(ir::Module& module);
TIC_PASS(order_updates, .needs = bounded, .before = dense);

// Adds the shares of a float reduction in one fixed tree. Terms that come in no fixed order go into wide
// integers, whose sum has no rounding.
bool order_sums(ir::Module& module);
TIC_PASS(order_sums, .needs = dense, .before = without_half);

// Forbids fusing. Where the bits of a computed float can be seen, makes a subnormal zero and a NaN the usual
// one.
bool settle_floats(ir::Function& function);
TIC_PASS(settle_floats, .needs = without_half | logged, .before = placed);

// Gives the sums without rounding their storage and their code.
bool lower_sums(ir::Module& module);
TIC_PASS(lower_sums, .needs = without_half, .before = placed);

// Makes arithmetic treat subnormals as x86 does in its flushing mode, whether the hardware keeps them or not.
bool flush_subnormals(ir::Function& function);
TIC_PASS(flush_subnormals, .needs = without_half, .before = split);

}  // namespace tic::passes
