// Passes that turn parallel loops into threaded vector code. On the CPU the kernel itself is
// the launch plan.
#pragma once

#include "passes/pass.h"

namespace tic::passes {

// Writes out the last axes of a loop where they have only a few indices, so that lanes run along a long one.
bool unroll_short_axes(ir::Function& function);
TIC_PASS(unroll_short_axes, .needs = dense, .before = addressed, .runs = if_optimizing);

// Keeps a scalar that only one iteration writes in a register, and stores it once, at the end and without a
// mask.
bool promote_own_places(ir::Function& function);
TIC_PASS(promote_own_places, .needs = dense, .before = addressed, .runs = if_optimizing);

// Runs several rows of a loop in one iteration, where they then share loads or cache lines.
bool jam_rows(ir::Function& function);
TIC_PASS(jam_rows, .needs = addressed, .before = split, .runs = if_optimizing);

// In loops over 8- and 16-bit data, computes in as few bits as the ranges allow, so that a register has more
// lanes.
bool narrow_integers(ir::Function& function);
TIC_PASS(narrow_integers, .needs = addressed, .before = split, .runs = if_optimizing);

// Runs a sequence of stencil loops, or a serial loop of them, band by band, so that several sweeps find the
// rows in the cache. Runs at the field stage, and makes its own chunks.
bool tile_sweeps(ir::Function& function);
TIC_PASS(tile_sweeps, .needs = dense, .before = addressed, .runs = if_optimizing);

// Reorders a loop of several axes, whose iterations leave an inner loop at different times, into square
// tiles.
bool tile_divergent_loops(ir::Function& function);
TIC_PASS(tile_divergent_loops, .needs = addressed, .before = split, .runs = if_optimizing);

// Where a loop only adds to a field of a few MiB, gives each running chunk a copy to add to and sums the
// copies afterwards. Keeps the loop as it was for counts too small to pay for that.
bool privatize_scatters(ir::Function& function);
TIC_PASS(privatize_scatters, .needs = addressed, .before = sizes_passed, .runs = if_optimizing);

// Updates of those copies, and of a group's locals, stay `rmw` until the loop has been vectorised, because
// lanes may collide.
bool make_copy_updates_plain(ir::Function& function);
TIC_PASS(make_copy_updates_plain, .needs = addressed | grouped);

// Divides each parallel loop into chunks for the threads. A chunk walks its rows, and each run of indices
// along a row stays a `parallel_for` of one axis. The division ignores the thread count, so reductions give
// the same bits on any number of threads. A chunk runs groups one by one, and their inner loops by rows.
bool form_chunks(ir::Function& function);
TIC_PASS(form_chunks, .needs = addressed, .before = split);

// Moves the body of each `for_groups` into a task that the kernel launches.
bool outline_chunks(ir::Function& function);
TIC_PASS(outline_chunks, .needs = sizes_passed, .gives = split);

// Turns each one-axis `parallel_for` into the cheapest of three: a loop that runs one iteration in each lane,
// one whose inner loops take the lanes, or scalar code. In lanes, what is the same in all stays scalar, and
// divergent branches and loops run under masks. A helper that is called there gets a vector form, and so does
// one for which the module has an empty form.
bool vectorize(ir::Function& function);
TIC_PASS(vectorize, .needs = addressed | split, .gives = grouped);

// Makes gathers and scatters test whether their indices are a few runs of neighbours, as when an image is
// warped, and then use one contiguous access for each run.
bool access_by_lines(ir::Function& function);
TIC_PASS(access_by_lines, .needs = addressed | grouped, .runs = if_optimizing);

}  // namespace tic::passes
