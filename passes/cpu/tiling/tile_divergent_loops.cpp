#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/vectorize/latency.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int side_bits = 3, side = 1 << side_bits;
static_assert(side * side == max_lanes_in_flight);
// Each becomes a gather or a scatter.
constexpr size_t max_accesses = 12;

bool suits_tiles(const Instruction& loop) {
  size_t rank = ParallelLoop(loop).rank();
  if (rank < 2) return false;
  for (size_t axis = rank - 2; axis < rank; ++axis)
    if (ParallelLoop(loop).constant_extent(axis).value_or(side) < side) return false;
  InnerLoops inner = study_inner_loops(loop.body());
  return inner.are_arithmetic && inner.diverge && inner.outer_accesses <= max_accesses;
}

// The last two axes count tiles, and a new one the iterations in a tile.
Values run_by_tiles(Builder& b, const Instruction& loop) {
  Values extents = axis_extents(b, loop), counts = extents;
  size_t rank = extents.size();
  for (size_t axis = rank - 2; axis < rank; ++axis) {
    Word extent(b, extents[axis]);
    Truth has_rest = (extent & (side - 1)) != 0;
    counts[axis] = (extent >> side_bits) + one_if(has_rest);
  }
  Values lows = ParallelLoop(loop).lows(), highs = ParallelLoop(loop).highs();
  for (size_t axis = rank - 2; axis < rank; ++axis) {
    lows[axis] = b.word(0);
    highs[axis] = counts[axis];
  }
  return build_parallel_loop(b, loop, joined(lows, {b.word(0)}), joined(highs, {b.word(side * side)}),
                             [&](Values indices) {
                               Word in_tile(b, indices.back());
                               indices.pop_back();
                               Truth is_inside(b, b.truth(true));
                               for (size_t axis = rank - 2; axis < rank; ++axis) {
                                 Word within = axis + 1 == rank ? in_tile & (side - 1) : in_tile >> side_bits;
                                 Word offset = (Word(b, indices[axis]) << side_bits) + within;
                                 if (!extents[axis]->is_constant() || extents[axis]->bits % side != 0)
                                   is_inside = is_inside & (offset < extents[axis]);
                                 indices[axis] = offset + ParallelLoop(loop).low(axis);
                               }
                               return b.branch(
                                   is_inside, [&] { return Cloner(b).splice(loop.body(), indices); },
                                   [&] { return reduction_identities(b, loop); });
                             });
}

}  // namespace

bool tile_divergent_loops(Function& function) {
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    if (!is_plain_parallel_loop(loop) || !suits_tiles(loop)) return false;
    function.module.remark(loop.location,
                           "lanes run in square tiles, whose iterations are likelier to end together");
    rewriter.replace(loop, run_by_tiles(rewriter, loop));
    return true;
  });
}

}  // namespace tic::passes
