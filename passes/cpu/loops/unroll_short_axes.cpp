#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/cpu/cpu.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t min_long_axis = 32, max_unrolled = 600;

// How many of the last axes are unrolled.
size_t count_short_axes(const Instruction& loop) {
  ParallelLoop parallel(loop);
  auto length = static_cast<int64_t>(count_with_callees(loop.body()));
  for (size_t axis = parallel.rank(); axis-- > 0;) {
    int64_t extent = parallel.constant_extent(axis).value_or(min_long_axis);
    if (extent >= min_long_axis) return parallel.rank() - 1 - axis;
    length *= extent;
    if (extent == 0 || extent > max_short_axis || length > max_unrolled) break;
  }
  return 0;
}

Values run_unrolled(Builder& b, const Instruction& loop, const Values& outer) {
  ParallelLoop parallel(loop);
  size_t axis = outer.size();
  if (axis == parallel.rank()) return Cloner(b).splice(loop.body(), outer);
  Values totals;
  for (int64_t index = parallel.low(axis)->signed_bits(); index < parallel.high(axis)->signed_bits();
       ++index) {
    Values shares = run_unrolled(b, loop, joined(outer, {b.word(index)}));
    totals = totals.empty() ? shares : combine_reductions(b, loop, totals, shares);
  }
  return totals;
}

}  // namespace

bool unroll_short_axes(Function& function) {
  return expand_each(function, [&](Rewriter& b, Instruction& loop) {
    size_t count =
        is_plain_parallel_loop(loop) && !contains_op(loop.body(), Op::watch) ? count_short_axes(loop) : 0;
    if (count == 0) return false;
    function.module.remark(loop.location, "the last axis is short, so each lane takes all of it");
    Values lows = ParallelLoop(loop).lows(), highs = ParallelLoop(loop).highs();
    lows.resize(lows.size() - count);
    highs.resize(lows.size());
    b.replace(loop, build_parallel_loop(b, loop, lows, highs, [&](const Values& indices) {
                return run_unrolled(b, loop, indices);
              }));
    return true;
  });
}

}  // namespace tic::passes
