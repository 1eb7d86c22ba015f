#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/analysis/place.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/grids/trip_counts.h"
#include "passes/gpu/plans/plan_analysis.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t batch = 4;
// A quarter as many invocations still fill a large GPU.
constexpr int64_t min_iterations = 1 << 19;
constexpr size_t max_body = 48;
// An iteration that reads more keeps the bus busy by itself.
constexpr int64_t max_bytes = 24;
// Lanes lie along the last axis, and a shorter one would spread them over rows that are a batch apart.
constexpr int64_t min_row = 32;

// Atomics are no light work, and a narrow store may become two.
bool is_light(const Region& body) {
  int64_t bytes = 0;
  bool suits = count_instructions(body) <= max_body;
  walk(body, [&](const Instruction& each) {
    suits &= each.op != Op::loop && each.op != Op::local && each.op != Op::own_copy && each.op != Op::rmw &&
             !each.has_any(costly | on_texels) && !(each.op == Op::write && each.value()->type.bytes() < 4);
    if (each.op == Op::read && !is_invariant(*each.index(), body)) bytes += each.result()->type.bytes();
  });
  return suits && bytes <= max_bytes;
}

bool may_be_long(const Instruction& loop) {
  ParallelLoop axes(loop);
  int64_t iterations = 1;
  for (size_t axis = 0; axis < axes.rank(); ++axis)
    iterations = std::min(iterations * axes.constant_extent(axis).value_or(min_iterations), min_iterations);
  return iterations == min_iterations && axes.constant_extent(axes.rank() - 1).value_or(min_row) >= min_row;
}

// A batch is of neighbouring rows, which often read the same places. On a single axis its iterations are a
// group apart, so that lanes stay neighbours.
class Batches {
 public:
  Batches(Builder& builder, const Instruction& loop)
      : b(builder),
        loop(loop),
        extents(axis_extents(b, loop)),
        axis(std::max<size_t>(extents.size(), 2) - 2),
        apart(extents.size() == 1 ? grid_group_size : 1) {}

  // After the whole blocks, and in a loop that turns out short, an invocation has one iteration.
  Values build() {
    Values lows = ParallelLoop(loop).lows(), highs = ParallelLoop(loop).highs();
    Value* blocks = apply(Op::udiv, extents[axis], batch * apart);
    Value* batches = apply(Op::mul, compute(b, Op::mul, blocks, one_if_long()), apart);
    Value* spared = apply(Op::mul, batches, batch - 1);
    // Numbered from the loop's first index, since there may be more than an int can count from 0.
    highs[axis] = compute(b, Op::add, lows[axis], compute(b, Op::sub, extents[axis], spared));
    return build_parallel_loop(b, loop, lows, highs, [&](const Values& indices) {
      Word index(b, indices[axis]), number = index - lows[axis];
      auto as_batch = [&] {
        return run_side_by_side(indices, index + (number & ~(apart - 1)) * (batch - 1));
      };
      if (spared->is_constant() && !spared->is(0) && apply(Op::urem, extents[axis], batch * apart)->is(0))
        return as_batch();
      return b.branch(number < batches, as_batch,
                      [&] { return Cloner(b).splice(loop.body(), moved(indices, index + spared)); });
    });
  }

 private:
  Value* apply(Op op, Value* left, int64_t right) { return compute(b, op, left, b.word(right)); }

  Values moved(Values indices, Value* index) const {
    indices[axis] = index;
    return indices;
  }

  Value* one_if_long() {
    Value* needed = b.word(min_iterations);
    for (size_t other = 0; other < extents.size(); ++other)
      if (other != axis) needed = compute(b, Op::udiv, needed, apply(Op::umax, extents[other], 1));
    return apply(Op::umin, compute(b, Op::udiv, extents[axis], apply(Op::umax, needed, 1)), 1);
  }

  // Iterations have no order, so they may take each instruction in turn.
  Values run_side_by_side(const Values& indices, Word first) {
    std::vector<Cloner> iterations(batch, Cloner(b));
    for (int64_t k = 0; k < batch; ++k)
      iterations[k].bind(loop.body().arguments, moved(indices, first + k * apart));
    for (const Instruction* each : loop.body().body)
      for (Cloner& iteration : iterations) iteration.clone(*each);
    Values shares = iterations[0](loop.body().yields);
    for (int64_t k = 1; k < batch; ++k)
      shares = combine_reductions(b, loop, shares, iterations[k](loop.body().yields));
    return shares;
  }

  Builder& b;
  const Instruction& loop;
  Values extents;
  size_t axis;
  int64_t apart;
};

}  // namespace

bool batch_light_loops(Function& function) {
  std::vector<Instruction*> loops = find_all(function.body, Op::parallel_for);
  std::erase_if(loops, [](const Instruction* loop) {
    return !ParallelLoop(*loop).is_plain() || !may_be_long(*loop) || !is_light(loop->body());
  });
  if (loops.empty()) return false;
  PlanAnalysis analysis(function);
  std::erase_if(loops, [&](const Instruction* loop) {
    return !std::ranges::all_of(loop->operands,
                                [&](const Value* bound) { return analysis.is_on_host(bound); });
  });
  return expand_each(function, [&](Rewriter& b, const Instruction& loop) {
    if (std::ranges::count(loops, &loop) == 0) return false;
    b.replace(loop, Batches(b, loop).build());
    return true;
  });
}

}  // namespace tic::passes
