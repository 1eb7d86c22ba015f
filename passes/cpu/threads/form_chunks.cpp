#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/threads/block_walks.h"
#include "passes/cpu/threads/privatize_scatters.h"
#include "passes/cpu/vectorize/costs.h"
#include "passes/cpu/vectorize/latency.h"
#include "passes/support/groups.h"
#include "passes/support/sums.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t usual_block_size = 32;
constexpr int64_t max_chunks = 256;
constexpr int64_t min_block_rows = 4, max_block_rows = 1024;
// Years of work. A larger count stays near this one, since it could otherwise wrap around to a small one.
constexpr int64_t max_blocks = INT64_MAX / max_chunks;
// In instructions times blocks: enough to hide the cost of handing a chunk to another thread.
constexpr int64_t min_chunk_cost = 4096, assumed_trips = 32, atomic_cost = 100;
// A loop that only moves data is worth sharing too, so that each core keeps its part in its own cache.
constexpr int64_t access_cost = 8;
constexpr uint64_t min_vector_axis = 4, min_other_axis = 16;
constexpr double other_axis_gain = 2;
// Lanes add their terms plainly, which is accurate for a run of this many iterations.
constexpr int64_t max_summed_run = 2048;

// The same for a chunk of groups, in instructions.
constexpr int64_t min_cost_of_groups = 32768;

int64_t estimated_cost(const Region& region, int64_t most = min_chunk_cost) {
  int64_t cost = 1;
  for (const Instruction* instruction : region.body) {
    cost += instruction->op == Op::rmw ? atomic_cost : instruction->has_any(reads | writes) ? access_cost : 1;
    if (instruction->op == Op::compute) cost += instruction->length();
    int64_t trips = instruction->op == Op::parallel_for ? likely_iterations(*instruction)
                    : instruction->op == Op::loop       ? assumed_trips
                                                        : 1;
    for (const Region& inner : instruction->regions) cost += estimated_cost(inner, most) * trips;
  }
  return std::min(cost, most);
}

// The last axis that is long enough to fill lanes, unless another's accesses are much cheaper.
size_t vector_axis(const Region& body, const Values& extents, const Module& module) {
  auto lanes = static_cast<int>(module.target.vectors.lanes);
  size_t best = extents.size() - 1;
  if (best == 0 || contains_op(body, Op::watch)) return best;
  std::optional<double> least;
  for (size_t axis = extents.size(); axis-- > 0;) {
    uint64_t extent = extents[axis]->is_constant() ? extents[axis]->bits : UINT32_MAX;
    if (extent < (least ? min_other_axis : min_vector_axis)) continue;
    double cost = vector_cost(body, LaneShapes::speculated(body, lanes, axis), module, lanes, false);
    if (least && cost * other_axis_gain > *least) continue;
    least = cost;
    best = axis;
  }
  return best;
}

// A few such iterations are worth sharing among threads.
bool is_heavy_and_scalar(const Region& body, const Module& module) {
  if (!contains_op(body, Op::loop)) return false;
  auto lanes = static_cast<int>(module.target.vectors.lanes);
  double in_lanes = vector_cost(body, LaneShapes::speculated(body, lanes), module, lanes, false) / lanes;
  return !beats_scalar(in_lanes, scalar_cost(body, LaneShapes(body), module));
}

// Runs all axes but the lanes' as serial loops.
Values run_inner_loop(Builder& b, const Instruction& loop) {
  ParallelLoop whole(loop);
  size_t axis = vector_axis(loop.body(), axis_extents(b, loop), b.function.module);
  std::vector<size_t> others;
  for (size_t other = 0; other < whole.rank(); ++other)
    if (other != axis) others.push_back(other);
  return run_axes_in_order(b, loop, others, [&](Values indices) {
    auto run = [&](Value* low, Value* high) {
      return build_parallel_loop(b, loop, {low}, {high}, [&](const Values& index) {
        indices[axis] = index[0];
        return Cloner(b).splice(loop.body(), indices);
      });
    };
    if (!has_compensated_sum(loop) || whole.constant_extent(axis).value_or(INT32_MAX) <= max_summed_run)
      return run(whole.low(axis), whole.high(axis));
    RunningTotals running(b, loop);
    return b.loop(joined({whole.low(axis)}, running.start()), [&](const Values& state) {
      b.break_if(Int(b, state[0]) >= whole.high(axis), running.totals(tail(state, 1)));
      Word end = min(Word(b, whole.high(axis)) - state[0], max_summed_run) + state[0];
      return joined({end}, running.add(tail(state, 1), run(state[0], end)));
    });
  });
}

// Work is counted in blocks, row after row, with 64 bits.
class Chunker {
 public:
  Chunker(Rewriter& rewriter, const Instruction& loop)
      : b(rewriter), loop(loop), has_groups(ParallelLoop(loop).has_groups()), extents(axis_extents(b, loop)) {
    axis = has_groups ? extents.size() - 1 : vector_axis(loop.body(), extents, b.function.module);
    if (has_groups || (extents.size() == 1 && is_heavy_and_scalar(loop.body(), b.function.module)))
      block_size = 1;
    else if (study_inner_loops(loop.body()).are_arithmetic ||
             (extents.size() > 1 && !has_compensated_sum(loop)))
      block_size = max_lanes_in_flight;
    has_short_rows = extents[axis]->is_constant() && std::cmp_less_equal(extents[axis]->bits, block_size);
    if (has_short_rows && !has_groups && is_over_sparse_blocks()) rows_in_block = extents[1]->signed_bits();
    for (Value*& extent : extents) extent = b.resize(extent, i64, false);
    blocks_per_row = (Word(b, extents[axis]) + (block_size - 1)) / block_size;
    blocks = blocks_per_row;
    for (size_t other = 0; other < extents.size(); ++other)
      if (other != axis && (other == 0 || rows_in_block == 1))
        blocks = capped_product(blocks, extents[other]);
    int64_t blocks_per_chunk = std::max<int64_t>(
        min_chunk_cost * usual_block_size / block_size / rows_in_block / estimated_cost(loop.body()), 1);
    if (has_groups) blocks_per_chunk = min_cost_of_groups / estimated_cost(loop.body(), min_cost_of_groups);
    // The race checker takes the iterations one after another.
    chunks =
        clamp(Word(b, blocks) / blocks_per_chunk, 1, contains_op(loop.body(), Op::watch) ? 1 : max_chunks);
  }

  void build() {
    divide_among_groups(b, loop, {b.resize(chunks, i32, false), max_chunks, 1}, [&](Value* chunk, Value*) {
      Value* begin = first_block(chunk);
      Value* end = first_block(Word(b, chunk) + 1);
      std::vector<Instruction*> claims = find_all(loop.body(), Op::own_copy);
      int64_t copies = INT64_MAX;
      for (const Instruction* claim : claims) copies = std::min(copies, claim->copies());
      Value* copy = claims.empty() ? nullptr : claim_copy(b, copies);
      for (const Instruction* claim : claims) b.replace(*claim, {copy});
      RunningTotals running(b, loop);
      Values shares = b.loop(joined({begin}, running.start()), [&](const Values& arguments) {
        Word block(b, arguments[0]);
        Values so_far = tail(arguments, 1);
        b.break_if(block >= end, running.totals(so_far));
        if (rows_in_block != 1) return joined({block + 1}, run_sparse_block(block, end, running, so_far));
        if (has_short_rows) {
          // With constant bounds, a row's masks and guards fold away.
          Values row = run_row(block, b.constant(i64, 0), b.constant(i64, 1));
          return joined({block + 1}, running.add(so_far, row));
        }
        Word column = block % blocks_per_row, left_in_row = blocks_per_row - column;
        Word count = min(left_in_row, end - block);
        if (has_compensated_sum(loop)) count = min(count, max_summed_run / block_size);
        Word row = block / blocks_per_row;
        so_far = running.add(so_far, run_row(row, column, column + count));
        return joined({block + count}, so_far);
      });
      if (copy != nullptr) release_copy(b, copy);
      return shares;
    });
  }

 private:
  bool is_over_sparse_blocks() const {
    const Module& module = b.function.module;
    int64_t rows = extents.size() == 3 && axis == 2 ? ParallelLoop(loop).constant_extent(1).value_or(0) : 0;
    return module.options.optimizes != 0 && rows >= min_block_rows && rows <= max_block_rows &&
           walks_tree(loop.body(), module);
  }

  // Its rows share their walks, and each fetches the same row of the next.
  Values run_sparse_block(Word block, Value* end, const RunningTotals& running, const Values& so_far) {
    Value *own = index_on(0, block), *next = index_on(0, min(block + 1, Word(b, end) - 1));
    ParallelLoop whole(loop);
    Region& code = b.function.create(Op::if_)->body();
    Values totals = b.inside(code, [&] {
      return b.fold_range(whole.low(1), whole.high(1), so_far, [&](Value* row, const Values& earlier) {
        prefetch_blocks(b, loop, {next, row, whole.low(2)});
        return running.add(
            earlier, build_parallel_loop(b, loop, {whole.low(2)}, {whole.high(2)}, [&](const Values& index) {
              return Cloner(b).splice(loop.body(), {own, row, index[0]});
            }));
      });
    });
    for (Instruction* each : code.body) {
      if (each->op == Op::loop) hoist_walks(b, *each);
      b.insert(*each);
    }
    return totals;
  }

  Value* capped_product(Value* count, Value* extent) {
    Word room = max_blocks / max(Word(b, extent), 1);
    return min(count, room) * extent;
  }

  Value* first_block(Value* chunk) { return Word(b, chunk).resized(i64) * blocks / chunks; }
  Value* index_on(size_t on, Value* from_low) {
    return ParallelLoop(loop).low(on) + Word(b, from_low).resized(i32);
  }

  Values run_row(Word row, Value* begin_block, Value* end_block) {
    Values indices(extents.size());
    for (size_t other = extents.size(); other-- > 0;) {
      if (other == axis) continue;
      bool is_outermost = other == (axis == 0 ? 1 : 0);
      indices[other] = index_on(other, is_outermost ? row : row % extents[other]);
      row = row / extents[other];
    }
    Values bounds;
    for (Value* block : {begin_block, end_block})
      bounds.push_back(index_on(axis, min(Word(b, block) * block_size, extents[axis])));
    auto iterate = [&](Value* index) {
      indices[axis] = index;
      return Cloner(b).splice(loop.body(), indices);
    };
    if (!has_groups)
      return build_parallel_loop(b, loop, {bounds[0]}, {bounds[1]},
                                 [&](const Values& index) { return iterate(index[0]); });
    return b.fold_range(bounds[0], bounds[1], reduction_identities(b, loop),
                        [&](Value* index, const Values& so_far) {
                          return combine_reductions(b, loop, so_far, iterate(index));
                        });
  }

  Rewriter& b;
  const Instruction& loop;
  bool has_groups;
  Values extents;
  size_t axis;
  // Chunks begin at multiples of this many iterations along a row, which every vector width divides.
  int64_t block_size = usual_block_size;
  bool has_short_rows;
  int64_t rows_in_block = 1;  // more in a loop over sparse blocks
  Value *blocks_per_row, *blocks, *chunks;
};

}  // namespace

bool form_chunks(Function& function) {
  bool changed = expand_each(function, [](Rewriter& rewriter, Instruction& loop) {
    if (loop.op != Op::parallel_for || loop.enclosing(Op::for_groups) != nullptr) return false;
    if (ParallelLoop(loop).is_inner())
      rewriter.replace(loop, run_inner_loop(rewriter, loop));
    else
      Chunker(rewriter, loop).build();
    return true;
  });
  for (Instruction* mark : find_all(function.body, Op::in_groups)) std::erase(mark->parent->body, mark);
  return changed;
}

}  // namespace tic::passes
