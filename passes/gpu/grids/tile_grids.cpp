#include <algorithm>
#include <bit>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/grids/trip_counts.h"
#include "passes/gpu/plans/plan_analysis.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int group_bits = std::countr_zero(unsigned{grid_group_size});
// A row of a tile fills a cache line. It is shorter where lanes may leave an inner loop at different times.
constexpr int row_bits = 5, looping_row_bits = 4;
// Dividing by a constant costs less than leaving more invocations idle.
constexpr double most_padding = 1.07;

class Tiles {
 public:
  Tiles(Builder& builder, const Instruction& loop) : b(builder), loop(loop), extents(axis_extents(b, loop)) {
    // Each axis, from the last, takes what it can use. The last leaves some bits if the others can use them.
    Value* left = b.word(group_bits);
    Value* spare = left;
    for (size_t axis = 0; axis + 1 < extents.size(); ++axis)
      spare = compute(b, Op::sub, spare, useful_bits(axis));
    bits.resize(extents.size());
    for (size_t axis = extents.size(); axis-- > 1;) {
      Value* most = axis + 1 < extents.size()
                        ? left
                        : compute(b, Op::smax, spare,
                                  b.word(contains_op(loop.body(), Op::loop) ? looping_row_bits : row_bits));
      bits[axis] = compute(b, Op::umin, useful_bits(axis), most);
      left = compute(b, Op::sub, left, bits[axis]);
    }
    bits[0] = left;
  }

  bool are_worthwhile() const {
    if (!std::ranges::all_of(extents, &Value::is_constant))
      return !std::ranges::all_of(tail(extents, 1), &Value::is_constant);
    double padding = 1;
    for (size_t axis = 0; axis < extents.size(); ++axis)
      padding *= static_cast<double>(count_on(axis)->bits << bits[axis]->bits) /
                 static_cast<double>(extents[axis]->bits);
    return padding <= most_padding;
  }

  Values build() const {
    // Tiles are numbered from the axis's first index, since there may be more than an int can count from 0.
    Values lows = ParallelLoop(loop).lows(), highs;
    for (size_t axis = 0; axis < extents.size(); ++axis)
      highs.push_back(compute(b, Op::add, lows[axis], count_on(axis)));
    return build_parallel_loop(
        b, loop, joined(lows, {b.word(0)}), joined(highs, {b.word(grid_group_size)}), [&](Values indices) {
          Word in_tile(b, indices.back());
          indices.pop_back();
          Truth is_inside(b, b.truth(true));
          for (size_t axis = indices.size(); axis-- > 0; in_tile = in_tile >> bits[axis]) {
            Word within = axis == 0 ? in_tile : in_tile & mask_on(axis);
            Word offset = ((Word(b, indices[axis]) - lows[axis]) << bits[axis]) + within;
            if (!rest_on(axis)->is(0)) is_inside = is_inside & (offset < extents[axis]);
            indices[axis] = offset + lows[axis];
          }
          return b.branch(
              is_inside, [&] { return Cloner(b).splice(loop.body(), indices); },
              [&] { return reduction_identities(b, loop); });
        });
  }

 private:
  // Enough for every index of the axis.
  Value* useful_bits(size_t axis) const {
    Value* last = compute(b, Op::sub, compute(b, Op::umax, extents[axis], b.word(1)), b.word(1));
    return last->is_constant() ? b.word(std::bit_width(last->bits))
                               : (32 - Word(b, b.apply(Op::clz, last))).value();
  }

  Value* mask_on(size_t axis) const {
    return compute(b, Op::sub, compute(b, Op::shl, b.word(1), bits[axis]), b.word(1));
  }
  Value* rest_on(size_t axis) const { return compute(b, Op::and_, extents[axis], mask_on(axis)); }
  Value* count_on(size_t axis) const {
    return compute(b, Op::add, compute(b, Op::lshr, extents[axis], bits[axis]),
                   compute(b, Op::umin, rest_on(axis), b.word(1)));
  }

  Builder& b;
  const Instruction& loop;
  Values extents, bits;  // a tile has 2^bits indices on each axis
};

bool may_tile(const Instruction& loop, const PlanAnalysis& analysis) {
  ParallelLoop parallel(loop);
  return parallel.rank() > 1 && parallel.is_plain() &&
         parallel.constant_extent(parallel.rank() - 1) != grid_group_size &&
         !contains_op(loop.body(), Op::own_copy) &&
         std::ranges::all_of(loop.operands, [&](const Value* bound) { return analysis.is_on_host(bound); });
}

}  // namespace

bool tile_grids(Function& function) {
  std::vector<Instruction*> loops = find_all(function.body, Op::parallel_for);
  if (loops.empty()) return false;
  PlanAnalysis analysis(function);
  std::erase_if(loops, [&](const Instruction* loop) { return !may_tile(*loop, analysis); });
  return !loops.empty() && expand_each(function, [&](Rewriter& b, const Instruction& loop) {
    if (std::ranges::count(loops, &loop) == 0) return false;
    Tiles tiles(b, loop);
    if (!tiles.are_worthwhile()) return false;
    b.replace(loop, tiles.build());
    return true;
  });
}

}  // namespace tic::passes
