// Passes that keep the promises of docs/safety.md: no access is out of bounds, and no race goes unseen.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Refuses each parallel loop in which two iterations surely race. Changes nothing.
bool check_races(ir::Module& module);
TIC_PASS(check_races, .needs = inlined, .before = races_checked);
// The mark of a loop over groups also covers its inner loops.
bool accepts_races(const ir::Instruction& loop);

// Under --debug, shows the race checker each access that may race. Removes `accept_races`.
bool watch_races(ir::Module& module);
TIC_PASS(watch_races, .needs = inlined, .gives = races_checked, .before = differentiated);

// The same for some accesses of one loop.
void watch_loop(ir::Function& kernel, ir::Instruction& loop,
                const std::function<bool(const ir::Instruction&)>& is_wanted);

// Only the CPU has a race checker.
bool drop_watches(ir::Function& function);
TIC_PASS(drop_watches, .needs = races_checked);

// Removes the checks of indices that ranges prove.
bool drop_proven_checks(ir::Function& function);
TIC_PASS(drop_proven_checks, .needs = inlined, .before = checks_worded);

// Where a checked index comes from a float of known range, clamps it to that range, which then proves the
// check. The clamp changes no right result, and holds even where --fast-math or a driver lets a NaN through.
bool clamp_conversions(ir::Function& function);
TIC_PASS(clamp_conversions, .needs = differentiated, .before = checks_worded, .runs = if_optimizing);

// The zero of a bad read may keep a loop from its exit. Each loop that data alone ends now also ends soon
// after a bad index. That changes what is known after the loop, so it comes before the accesses are proved.
bool bound_faulty_loops(ir::Function& function);
TIC_PASS(bound_faulty_loops, .needs = differentiated, .before = checks_worded | bounded);

// Makes one test and one report of each run of checks, and leaves out those that their neighbours imply.
bool lower_index_checks(ir::Module& module);
TIC_PASS(lower_index_checks, .needs = differentiated, .gives = checks_worded, .before = logged);

// Puts a `guard` on each access that ranges do not prove, whoever wrote it. A guard is part of the reference,
// so the optimiser still sees plain accesses.
bool guard_accesses(ir::Function& function);
TIC_PASS(guard_accesses, .needs = differentiated, .gives = bounded, .before = dense);

// For GPUs, where a branch costs more than two selects: a guarded read of storage that is never empty reads
// the first element in place of a bad one, and drops what it got.
bool redirect_guarded_reads(ir::Function& function);
TIC_PASS(redirect_guarded_reads, .needs = bounded, .before = unguarded, .runs = if_optimizing);

// Makes one branch of each run of accesses that have the same guard.
bool branch_on_guards(ir::Function& function);
TIC_PASS(branch_on_guards, .needs = bounded, .gives = unguarded, .before = addressed);

}  // namespace tic::passes
