#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/latency.h"
#include "passes/lower/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int side_bits = 3, side = 1 << side_bits;
static_assert(side * side == max_lanes_in_flight);
// Each becomes a gather or a scatter.
constexpr size_t max_accesses = 12;

bool suits_tiles(const Instruction& loop) {
  size_t rank = loop.operands.size() / 2;
  if (rank < 2) return false;
  for (size_t axis = rank - 2; axis < rank; ++axis) {
    const Value *low = loop.operands[axis], *high = loop.operands[rank + axis];
    if (low->is_constant() && high->is_constant() && high->signed_bits() - low->signed_bits() < side)
      return false;
  }
  InnerLoops inner = study_inner_loops(loop.regions[0]);
  return inner.are_arithmetic && inner.diverge && inner.outer_accesses <= max_accesses;
}

// The last two axes count tiles, and a new one the iterations in a tile.
Values run_by_tiles(Builder& b, const Instruction& loop) {
  Values extents = axis_extents(b, loop), counts = extents;
  size_t rank = extents.size();
  for (size_t axis = rank - 2; axis < rank; ++axis) {
    Value* has_rest = b.apply(Op::ne, b.apply(Op::and_, extents[axis], side - 1), 0);
    counts[axis] =
        b.apply(Op::add, b.apply(Op::lshr, extents[axis], side_bits), b.resize(has_rest, i32, false));
  }
  Values lows(loop.operands.begin(), loop.operands.begin() + rank), highs = tail(loop.operands, rank);
  for (size_t axis = rank - 2; axis < rank; ++axis) {
    lows[axis] = b.word(0);
    highs[axis] = counts[axis];
  }
  Instruction& tiled =
      b.emit(Op::parallel_for, joined(joined(lows, {b.word(0)}), joined(highs, {b.word(side * side)})),
             loop.immediates);
  Region& body = tiled.regions[0];
  Values indices;
  for (size_t axis = 0; axis < rank; ++axis) indices.push_back(b.function.add_argument(body, i32));
  Value* in_tile = b.function.add_argument(body, i32);
  body.yields = b.inside(body, [&] {
    Value* is_inside = b.truth(true);
    for (size_t axis = rank - 2; axis < rank; ++axis) {
      Value* within =
          axis + 1 == rank ? b.apply(Op::and_, in_tile, side - 1) : b.apply(Op::lshr, in_tile, side_bits);
      Value* offset = b.apply(Op::add, b.apply(Op::shl, indices[axis], side_bits), within);
      if (!extents[axis]->is_constant() || extents[axis]->bits % side != 0)
        is_inside = b.apply(Op::and_, is_inside, b.apply(Op::ult, offset, extents[axis]));
      indices[axis] = b.apply(Op::add, offset, loop.operands[axis]);
    }
    return b.branch(
        is_inside, [&] { return Cloner(b).splice(loop.regions[0], indices); },
        [&] { return reduction_identities(b, loop); });
  });
  for (const Value* total : loop.results) b.function.add_result(tiled, total->type);
  return tiled.results;
}

}  // namespace

bool tile_divergent_loops(Function& function) {
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    if (loop.op != Op::parallel_for || !suits_tiles(loop)) return false;
    function.module.remark(loop.location,
                           "lanes run in square tiles, whose iterations are likelier to end together");
    rewriter.replace(loop, run_by_tiles(rewriter, loop));
    return true;
  });
}

}  // namespace tic::passes
