#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/latency.h"
#include "passes/cpu/private_copies.h"
#include "passes/lower/groups.h"
#include "passes/lower/sums.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t usual_block_size = 32;
constexpr int64_t max_chunks = 256;
// Years of work. A larger count stays near this one, since it could otherwise wrap around to a small one.
constexpr int64_t max_blocks = INT64_MAX / max_chunks;
// In instructions times blocks: enough to hide the cost of handing a chunk to another thread.
constexpr int64_t min_chunk_cost = 4096, assumed_trips = 32, atomic_cost = 100;
// A loop that only moves data is worth sharing too, so that each core keeps its part in its own cache.
constexpr int64_t access_cost = 8;
constexpr int64_t min_vector_axis = 4;
// Lanes add their terms plainly, which is accurate for a run of this many iterations.
constexpr int64_t max_summed_run = 2048;

int64_t estimated_cost(const Region& region) {
  int64_t cost = 1;
  for (const Instruction* instruction : region.body) {
    cost += instruction->op == Op::rmw ? atomic_cost : instruction->has_any(reads | writes) ? access_cost : 1;
    for (const Region& inner : instruction->regions)
      cost += estimated_cost(inner) * (instruction->op == Op::loop ? assumed_trips : 1);
  }
  return std::min(cost, min_chunk_cost);
}

// The last axis, which is contiguous in memory, unless it is too short to fill lanes.
size_t vector_axis(const Values& extents) {
  for (size_t axis = extents.size(); axis-- > 0;)
    if (!extents[axis]->is_constant() || extents[axis]->bits >= min_vector_axis) return axis;
  return extents.size() - 1;
}

// Work is counted in blocks, row after row, with 64 bits.
class Chunker {
 public:
  Chunker(Rewriter& rewriter, const Instruction& loop)
      : b(rewriter), loop(loop), extents(axis_extents(b, loop)) {
    axis = vector_axis(extents);
    if (study_inner_loops(loop.regions[0]).are_arithmetic) block_size = max_lanes_in_flight;
    has_short_rows = extents[axis]->is_constant() && std::cmp_less_equal(extents[axis]->bits, block_size);
    for (Value*& extent : extents) extent = b.resize(extent, i64, false);
    blocks_per_row = b.apply(Op::udiv, b.apply(Op::add, extents[axis], block_size - 1), block_size);
    blocks = blocks_per_row;
    for (size_t other = 0; other < extents.size(); ++other)
      if (other != axis) blocks = capped_product(blocks, extents[other]);
    int64_t blocks_per_chunk = min_chunk_cost / estimated_cost(loop.regions[0]);
    chunks = b.apply(Op::umin, b.apply(Op::umax, b.apply(Op::udiv, blocks, blocks_per_chunk), 1), max_chunks);
  }

  void build() {
    divide_among_groups(b, loop, {b.resize(chunks, i32, false), max_chunks, 1}, [&](Value* chunk, Value*) {
      Value* begin = first_block(chunk);
      Value* end = first_block(b.apply(Op::add, chunk, 1));
      std::vector<Instruction*> claims = find_all(loop.regions[0], Op::own_copy);
      Value* copy = claims.empty() ? nullptr : claim_copy(b, claims[0]->immediates[0]);
      if (copy != nullptr) b.replace(*claims[0], {copy});
      RunningTotals running(b, loop);
      Values shares = b.loop(joined({begin}, running.start()), [&](const Values& arguments) {
        Value* block = arguments[0];
        Values so_far = tail(arguments, 1);
        b.break_if(b.apply(Op::ule, end, block), running.totals(so_far));
        if (has_short_rows) {
          // With constant bounds, a row's masks and guards fold away.
          Values row = run_row(block, b.constant(i64, 0), b.constant(i64, 1));
          return joined({b.apply(Op::add, block, 1)}, running.add(so_far, row));
        }
        Value* column = b.apply(Op::urem, block, blocks_per_row);
        Value* left_in_row = b.apply(Op::sub, blocks_per_row, column);
        Value* count = b.apply(Op::umin, left_in_row, b.apply(Op::sub, end, block));
        if (has_compensated_sum(loop)) count = b.apply(Op::umin, count, max_summed_run / block_size);
        Value* row = b.apply(Op::udiv, block, blocks_per_row);
        so_far = running.add(so_far, run_row(row, column, b.apply(Op::add, column, count)));
        return joined({b.apply(Op::add, block, count)}, so_far);
      });
      if (copy != nullptr) release_copy(b, copy);
      return shares;
    });
  }

 private:
  Value* capped_product(Value* count, Value* extent) {
    Value* room = b.apply(Op::udiv, b.constant(i64, max_blocks), b.apply(Op::umax, extent, 1));
    return b.apply(Op::mul, b.apply(Op::umin, count, room), extent);
  }

  Value* first_block(Value* chunk) {
    return b.apply(Op::udiv, b.apply(Op::mul, b.resize(chunk, i64, false), blocks), chunks);
  }
  Value* index_on(size_t on, Value* from_low) {
    return b.apply(Op::add, loop.operands[on], b.resize(from_low, i32, false));
  }

  Values run_row(Value* row, Value* begin_block, Value* end_block) {
    Values indices(extents.size());
    for (size_t other = extents.size(); other-- > 0;) {
      if (other == axis) continue;
      bool is_outermost = other == (axis == 0 ? 1 : 0);
      indices[other] = index_on(other, is_outermost ? row : b.apply(Op::urem, row, extents[other]));
      row = b.apply(Op::udiv, row, extents[other]);
    }
    Values bounds;
    for (Value* block : {begin_block, end_block})
      bounds.push_back(index_on(axis, b.apply(Op::umin, b.apply(Op::mul, block, block_size), extents[axis])));
    Instruction& run = b.emit(Op::parallel_for, bounds, loop.immediates);
    Region& body = run.regions[0];
    indices[axis] = b.function.add_argument(body, i32);
    body.yields = b.inside(body, [&] { return Cloner(b).splice(loop.regions[0], indices); });
    for (const Value* total : loop.results) b.function.add_result(run, total->type);
    return run.results;
  }

  Rewriter& b;
  const Instruction& loop;
  Values extents;
  size_t axis;
  // Chunks begin at multiples of this many iterations along a row, which every vector width divides.
  int64_t block_size = usual_block_size;
  bool has_short_rows;
  Value *blocks_per_row, *blocks, *chunks;
};

}  // namespace

bool form_chunks(Function& function) {
  return expand_each(function, [](Rewriter& rewriter, Instruction& instruction) {
    if (instruction.op != Op::parallel_for || instruction.enclosing(Op::for_groups) != nullptr) return false;
    Chunker(rewriter, instruction).build();
    return true;
  });
}

}  // namespace tic::passes
