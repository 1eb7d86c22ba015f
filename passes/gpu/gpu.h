// Passes that turn a kernel into GPU tasks and the plan that dispatches them.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// In parallel loops, computes each `estimate` with the GPU's own instruction. Serial code keeps the
// software's form, which the host can run.
bool use_hardware_functions(ir::Function& function);
TIC_PASS(use_hardware_functions, .needs = differentiated, .before = addressed);

// Settles the size of each loop's groups. Makes serial the inner loops that a GPU could not spread, and an
// ordinary loop of one that has none left.
bool fit_groups(ir::Function& function);
TIC_PASS(fit_groups, .needs = unguarded, .before = addressed);

// All invocations of a group run the code between its inner loops. This puts what must happen once, and the
// reads on which they might disagree, into inner loops of one iteration. Results come back through locals.
bool run_effects_once(ir::Function& function);
TIC_PASS(run_effects_once, .needs = unguarded, .before = addressed);

// Puts a barrier wherever an invocation of a group may touch what another has, and one of them writes it.
bool place_barriers(ir::Function& function);
TIC_PASS(place_barriers, .needs = unguarded, .before = addressed);

// Many devices have 64-bit integers and no atomics on them. Where a loop only adds to or masks such an
// integer, and does not look at the old value, atomics on its two words give the same result.
bool split_wide_atomics(ir::Function& function);
TIC_PASS(split_wide_atomics, .needs = addressed, .before = grouped);

// Where a parallel loop is too short to fill a GPU, lets other invocations share the trips of a long inner
// loop that only gathers totals. A float total keeps its order unless its ops are fast.
bool split_inner_reductions(ir::Function& function);
TIC_PASS(split_inner_reductions, .needs = addressed, .before = failures_recorded | sizes_passed,
         .runs = if_optimizing);

// Where a loop scatters into a table whose size only the host knows, adds a version for a small one. Its
// indices are clamped, so that `form_grids` can give each group a copy of the table.
bool bound_small_scatters(ir::Function& function);
TIC_PASS(bound_small_scatters, .needs = addressed, .before = sizes_passed, .runs = if_optimizing);

// A large argument that is indexed at run time has been copied to a local. Unless the kernel changes that,
// the host uploads it to the frame instead, where tasks read it in place.
bool upload_argument_locals(ir::Function& function);
TIC_PASS(upload_argument_locals, .needs = addressed | sizes_passed, .before = grouped);

// A GPU has little memory for each invocation. This moves the locals that do not fit to a buffer, which has a
// copy for each of a number of invocations. `form_grids` keeps to that number.
bool move_large_locals(ir::Module& module);
TIC_PASS(move_large_locals, .needs = addressed, .before = grouped);

// In a long loop that mostly moves memory, one small access for each invocation leaves the bus idle. This has
// each run several iterations side by side, so that its reads are under way together.
bool batch_light_loops(ir::Function& function);
TIC_PASS(batch_light_loops, .needs = addressed, .before = grouped, .runs = if_optimizing);

// Gives a loop of several axes a last one that fills a workgroup, and is a tile of the others. Neighbours on
// each axis then run together, and no invocation divides to find its indices.
bool tile_grids(ir::Function& function);
TIC_PASS(tile_grids, .needs = addressed, .before = grouped, .runs = if_optimizing);

// Divides each parallel loop among workgroups, within the limits that every device has. Invocations stride
// through the indices, with no 64-bit arithmetic. If the host knows the count, it cuts a loop that would take
// too long, or make too many trips for Mesa, into slices of one dispatch each. Scatters into a small table go
// through shared memory. A loop over groups gets a workgroup for each.
bool form_grids(ir::Function& function);
TIC_PASS(form_grids, .needs = addressed, .gives = grouped);
// What Vulkan and OpenGL guarantee.
constexpr int grid_group_size = 128;

// Turns a kernel into a plan. Each `for_groups` becomes a task, and the serial code between them becomes
// tasks of one invocation. The host runs the control flow that arguments decide. A condition on device data
// becomes a predicate and a count an indirect dispatch; a loop's exit is read back.
bool split_tasks(ir::Function& function);
TIC_PASS(split_tasks, .needs = grouped | sizes_passed, .gives = split);

// Where a task has more buffers than the smallest devices can bind, gives its plan a stand-in that takes all
// arrays in one, and their offsets after the kernel's own arguments.
bool add_packed_plans(ir::Module& module);
TIC_PASS(add_packed_plans, .needs = split);

// Drops the tasks and task arguments that simplification has left idle, and lays the remaining arguments out
// in push constants. Those that do not fit are uploaded to the frame, in one block for the launch unless they
// change during it.
bool pack_task_arguments(ir::Function& function);
TIC_PASS(pack_task_arguments, .needs = split);
constexpr int64_t max_pushed_bytes = 128;

// Makes one access of a word from those of its narrow parts. A store of all of them then needs no atomic.
bool join_narrow_accesses(ir::Function& function);
TIC_PASS(join_narrow_accesses, .needs = split, .before = word_sized, .runs = if_optimizing);

// A driver may pack an f16 into a word by rounding toward zero, so this rounds its digits first. A conversion
// that is only stored in 16 bits needs none of that, since the emitter can name its rounding.
bool round_packed_halves(ir::Function& function);
TIC_PASS(round_packed_halves, .needs = word_sized, .before = guarded);

// CUDA has no indirect dispatch. Launches a fixed number of groups, which read the real count and share it.
bool make_dispatches_direct(ir::Function& function);
TIC_PASS(make_dispatches_direct, .needs = split);

// Gives a parallel task variants for devices with the optional features that it has a use for. Later passes
// lower each in its own way.
bool add_feature_variants(ir::Function& function);
TIC_PASS(add_feature_variants, .needs = split, .before = word_sized, .runs = if_optimizing);

// In a variant for `half_arithmetic`, adds and multiplies halves as halves. Only --fast-math has one, since
// a driver may round those in either way and flush them.
bool use_half_arithmetic(ir::Function& function);
TIC_PASS(use_half_arithmetic, .needs = word_sized, .runs = if_optimizing);
bool gains_by_half_arithmetic(const ir::Function& task);

// Where a parallel task wraps 8- or 16-bit integers again and again, adds a variant of its best form that
// computes in those types, and so needs no masks.
bool add_narrow_variants(ir::Function& function);
TIC_PASS(add_narrow_variants, .needs = word_sized, .before = guarded, .runs = if_optimizing);

// Gives a parallel task, and each of its variants, a variant that the workarounds leave alone.
bool add_sound_variants(ir::Function& function);
TIC_PASS(add_sound_variants, .needs = split, .before = guarded, .runs = if_optimizing);

// Drops those again where no workaround was needed.
bool drop_idle_variants(ir::Module& module);
TIC_PASS(drop_idle_variants, .needs = split, .runs = if_optimizing);

// Builds each total from subgroups' totals, or else through shared memory alone.
bool expand_group_totals(ir::Function& function);
TIC_PASS(expand_group_totals, .needs = split, .before = word_sized);

// PTX has no total of a warp for most types. Builds it from exchanges between its 32 lanes.
bool expand_subgroup_totals(ir::Function& function);
TIC_PASS(expand_subgroup_totals, .needs = split);

// In shader text the memory's type, and not the op, says whether an atomic minimum or maximum compares with a
// sign. This does the others by compare-and-swap.
bool expand_mismatched_extremes(ir::Function& function);
TIC_PASS(expand_mismatched_extremes, .needs = addressed);

// Mesa 22.3's GLSL compiler crashes on a 64-bit `min` inside a `max`, if both have a constant. This makes
// them selects, which nothing may fold back.
bool expand_wide_extremes(ir::Function& function);
TIC_PASS(expand_wide_extremes, .needs = guarded);

// Without AVX-512, Mesa's software driver for Vulkan leaves a double above 2^24 as it is in `trunc` and
// `rint`. The one for OpenGL rounds up just below a half. This builds both from `floor` and `ceil`.
bool expand_double_rounding(ir::Function& function);
TIC_PASS(expand_double_rounding, .needs = split, .before = guarded);

// Drivers fold x * 0, x + 0, x - x and x != x, and turn a comparison and a select into `min`, and so lose
// NaNs and the sign of zero. Unless the task has fast ops, this hides from them the constants and comparisons
// that they would need, and handles signs and tests for NaN on the bits.
bool protect_special_floats(ir::Function& function);
TIC_PASS(protect_special_floats, .needs = split, .before = guarded);

// A driver may divide as a * (1 / b), be some ulp off in that and in a square root, and convert a 64-bit
// integer to float through double. Unless the op is fast, this makes its result the correctly rounded one.
bool ensure_correct_rounding(ir::Function& function);
TIC_PASS(ensure_correct_rounding, .needs = split, .before = guarded);

// Mesa's compiler, which its drivers for hardware share, makes `-float(c)` of a choice between -1 and either
// zero, and `float(c)` of one between 1 and -0. This hides the one.
bool hide_signed_ones(ir::Function& function);
TIC_PASS(hide_signed_ones, .needs = split, .before = guarded);

// Without `precise`, a driver may turn (a + b) - b into a. This hides each sum and product that is not fast
// from the ops that use it.
bool pin_float_order(ir::Function& function);
TIC_PASS(pin_float_order, .needs = split, .before = guarded);

// Mesa's software driver for Vulkan follows every path from a buffer's index back to the push constants,
// which takes time exponential in the length of a chain such as a hash. It stops at a value that depends on
// the group. So where such a chain may exist, this makes the task's arguments seem to.
bool hide_chained_arguments(ir::Function& function);
TIC_PASS(hide_chained_arguments, .needs = split, .before = guarded);

// Mesa's software driver runs a task of one invocation in a whole vector, whose other lanes read zero. They
// may never leave a loop, and so use up the budget of all loops. This gives a serial task with a loop a
// second invocation, so that the driver cannot fold the branch that keeps all but the first out.
bool mask_idle_lanes(ir::Function& function);
TIC_PASS(mask_idle_lanes, .needs = split, .before = guarded);
constexpr int largest_serial_group = 2;

// In Mesa 22's software drivers, a lane that has left a loop goes on computing the loop's values, and code
// after the loop sees the latest. Only a result that depends on which exit was taken is kept for each lane.
// So this gives loops an exit that is never taken.
bool pin_loop_results(ir::Function& function);
TIC_PASS(pin_loop_results, .needs = split, .before = guarded);

// Before version 25, Mesa's software drivers end all loops once the invocations of one vector have made
// 65,535 trips in total. Where a task may make that many, this fails the launch if it has. Its messages must
// come after all others, and win over them. Runs last.
bool report_cut_loops(ir::Module& module);
TIC_PASS(report_cut_loops, .needs = split);

// Drivers unroll loops over local arrays whatever that costs, which for a large matrix is minutes. Where a
// task would grow so, this hides where its counters start.
bool keep_loops_rolled(ir::Function& function);
TIC_PASS(keep_loops_rolled, .needs = split, .before = guarded);

// Unrolls the loops that fill or copy a large array, which would otherwise use up that budget by themselves.
bool unroll_long_fills(ir::Function& function);
TIC_PASS(unroll_long_fills, .needs = addressed);

// Gives a short loop of pure arithmetic one exit for every two trips, so that a trip need not wait for the
// test of the one before. The second may be wasted.
bool pair_loop_trips(ir::Function& function);
TIC_PASS(pair_loop_trips, .needs = addressed, .runs = if_optimizing);

// Replaces deeply nested branches, as from a long `else if` chain, by one condition on each effect.
bool flatten_deep_branches(ir::Function& function);
TIC_PASS(flatten_deep_branches, .needs = split, .before = guarded);

// Does the same around barriers, which HLSL refuses under a condition that was read from a buffer.
bool flatten_around_barriers(ir::Function& function);
TIC_PASS(flatten_around_barriers, .needs = split, .before = guarded);

// fxc refuses a barrier in a loop whose exit follows from memory or the invocation, though all invocations
// agree on it. It trusts a word of shared memory that one invocation writes, so this passes such an exit's
// condition through one.
bool broadcast_barrier_exits(ir::Function& function);
TIC_PASS(broadcast_barrier_exits, .needs = split);

// fxc refuses a write that a whole group makes to one address. Where it might see one, this adds a zero that
// seems to depend on the invocation.
bool hide_shared_addresses(ir::Function& function);
TIC_PASS(hide_shared_addresses, .needs = split);

// fxc orders x + a and x + b as it does a and b, though either may wrap. This hides one side from it.
bool hide_wrapping_comparisons(ir::Function& function);
TIC_PASS(hide_wrapping_comparisons, .needs = split);

}  // namespace tic::passes
