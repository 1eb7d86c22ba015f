// Passes that turn parallel loops into threaded vector code. On the CPU the kernel itself is
// the launch plan.
#pragma once

#include "ir/ir.h"
#include "passes/pass.h"

namespace tic::passes {

// Runs a sequence of stencil loops, or a serial loop of them, band by band, so that several sweeps find the
// rows in the cache. Runs at the field stage, and makes its own chunks.
bool tile_sweeps(ir::Function& function);

// Reorders a loop of several axes, whose iterations leave an inner loop at different times, into square
// tiles.
bool tile_divergent_loops(ir::Function& function);

// Where a loop only adds to a field of a few MiB, gives each running chunk a copy to add to and sums the
// copies afterwards. Keeps the loop as it was for counts too small to pay for that.
bool privatize_scatters(ir::Function& function);

// Updates of those copies stay `rmw` until the loop has been vectorised, because lanes may collide.
bool make_copy_updates_plain(ir::Function& function);

// Divides each parallel loop into chunks for the threads. A chunk walks its rows, and each run of indices
// along a row stays a `parallel_for` of one axis. The division ignores the thread count, so reductions give
// the same bits on any number of threads.
bool form_chunks(ir::Function& function);

// Moves the body of each `for_groups` into a task that the kernel launches.
bool outline_chunks(ir::Function& function);

// Turns each one-axis `parallel_for` into a loop that runs `width` iterations at a time, one in each lane.
// What is the same in all lanes stays scalar; divergent branches and loops run under masks.
bool vectorize(ir::Function& function, int width);
Pass vectorize_pass(int width);

// Cuts each vector of more than `width` lanes into several. `vectorize` ends with it.
bool split_vectors(ir::Function& function, int width);

// Makes gathers and scatters test whether their indices are a few runs of neighbours, as when an image is
// warped, and then use one contiguous access for each run.
bool access_by_lines(ir::Function& function);

}  // namespace tic::passes
