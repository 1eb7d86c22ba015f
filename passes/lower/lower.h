// Passes that remove a construct, so that later passes and the emitters never see it.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Gives a message, at the user's line, to each check that library code makes and to each append that may lose
// an item.
bool lower_library_checks(ir::Function& function);
TIC_PASS(lower_library_checks, .needs = inlined, .before = logged);

// Gives each `draw` its key (the seed, the count of loops that drew, the draw's number in its iteration) and
// counter (the iteration's coordinates). A draw in serial code counts as a loop of its own.
bool lower_random(ir::Function& function);
TIC_PASS(lower_random, .needs = inlined, .gives = keyed, .before = addressed);

// Keeps f16 as 16 bits and computes in f32.
bool lower_half(ir::Function& function);
TIC_PASS(lower_half, .gives = without_half, .before = addressed);

// Where the library has one form of an algorithm for the CPU and one for GPUs, keeps the target's.
bool choose_algorithms(ir::Function& function);
TIC_PASS(choose_algorithms, .before = placed);

// Takes the software's result of each `estimate`.
bool drop_estimates(ir::Function& function);
TIC_PASS(drop_estimates, .before = addressed);

// Converts f16 with integer ops, unless the processor's instructions give the same results. Under --fast-math
// any GPU's will do.
bool expand_half_conversions(ir::Function& function);
TIC_PASS(expand_half_conversions, .needs = without_half, .before = grouped);

// Turns `check` into `fail`, and `print` into writes to the log. Makes room in the fault record.
bool lower_messages(ir::Function& function);
TIC_PASS(lower_messages, .needs = without_half, .gives = logged, .before = placed);

// Turns `fail` and `has_strayed` into accesses of the fault record, and `in_range` into a plain comparison.
// On the CPU this waits until `vectorize` has made use of them.
bool record_failures(ir::Module& module);
TIC_PASS(record_failures, .needs = addressed, .gives = failures_recorded);

// Turns the atomics that the target lacks, by default those on floats, into compare-and-swap loops.
bool expand_atomics(ir::Function& function);
TIC_PASS(expand_atomics, .needs = addressed);

// Removes 8- and 16-bit integers, for targets whose memory and arithmetic have only words.
bool widen_narrow_integers(ir::Function& function);
TIC_PASS(widen_narrow_integers, .needs = addressed, .gives = word_sized);

// Keeps from each op the operands for which hardware traps or has no defined result: zero divisors, long
// shifts and floats outside an integer's range. Emitters then print the machine's own op. Runs last: folding
// could drop a guard within a branch, and the op could then be moved out of it.
bool guard_partial_ops(ir::Function& function);
TIC_PASS(guard_partial_ops, .gives = guarded);

// Clang takes max(3, max(x, 3)) for the inner one, which is wrong for a NaN. This moves the outer choice into
// the arms of the inner.
bool unnest_extremes(ir::Function& function);
TIC_PASS(unnest_extremes);

// Spells out what SPIR-V has no instruction for: its remainder is undefined for negative operands, and its
// float minimum and maximum for NaNs, which matter unless the op is fast. Nothing may fold them back.
bool expand_for_shaders(ir::Function& function);
TIC_PASS(expand_for_shaders, .needs = guarded);

}  // namespace tic::passes
