// The rows are cut into bands, and the sweeps into passes of several. In a pass's first phase each band runs
// every sweep, on fewer rows each time, so that it never needs its neighbours' new values. In the second,
// each seam between two bands runs them on the rows that were left out.
#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/sweeps.h"

namespace tic::passes {
using namespace ir;
namespace {

// What a band may take of a core's second-level cache, and what is taken to outgrow that.
constexpr int64_t band_bytes = 640 << 10, min_total_bytes = 1 << 20;
constexpr int64_t max_bands = 512, max_loops = 16;

bool is_worth_tiling(const Sweeps& sweeps) {
  int64_t rows = sweeps.end_row - sweeps.first_row;
  int64_t band_rows = band_bytes / std::max<int64_t>(sweeps.row_bytes, 1);
  return band_rows >= 3 * sweeps.reach && rows * sweeps.row_bytes >= min_total_bytes &&
         sweeps.loops <= max_loops;
}

// A serial loop that only counts up by one.
struct Count {
  Value *counter, *first, *end;
};

std::optional<Count> as_count(const Instruction& loop) {
  const Region& body = loop.regions[0];
  if (body.arguments.size() != 1 || body.arguments[0]->type != i32 || !loop.results.empty())
    return std::nullopt;
  Value* counter = body.arguments[0];
  auto exit = std::ranges::find_if(body.body, [](const Instruction* each) { return !each->has_any(pure); });
  if (exit == body.body.end() || (*exit)->op != Op::break_if) return std::nullopt;
  const Instruction *test = (*exit)->operands[0]->made_by(Op::sle), *next = body.yields[0]->made_by(Op::add);
  if (test == nullptr || test->operands[1] != counter || body.defines(*test->operands[0]))
    return std::nullopt;
  if (next == nullptr || next->operands[0] != counter || !next->operands[1]->is(1)) return std::nullopt;
  return Count{counter, loop.operands[0], test->operands[0]};
}

class Tiles {
 public:
  Tiles(Builder& builder, const Sweeps& sweeps, const std::optional<Count>& count)
      : b(builder), sweeps(sweeps), count(count), rows(sweeps.end_row - sweeps.first_row) {}

  void build() {
    choose_bands();
    Value* steps = b.constant(i64, sweeps.loops);
    if (count) {
      Value* trips = b.apply(Op::sub, b.apply(Op::smax, count->end, count->first), count->first);
      steps = b.apply(Op::mul, b.resize(trips, i64, false), steps);
    }
    b.loop({b.constant(i64, 0)}, [&](const Values& done) {
      b.break_if(b.apply(Op::ule, steps, done[0]));
      Value* taken =
          b.apply(Op::umin, b.apply(Op::sub, steps, done[0]), b.resize(steps_per_pass, i64, false));
      run_pass(done[0], b.resize(taken, i32, false));
      return Values{b.apply(Op::add, done[0], taken)};
    });
  }

 private:
  // As many for each thread, and so few that they fit its cache.
  void choose_bands() {
    int64_t band_rows = band_bytes / sweeps.row_bytes;
    Value* threads = b.make(Op::thread_count, i32, {});
    Value* each =
        b.apply(Op::udiv, b.apply(Op::add, threads, (rows + band_rows - 1) / band_rows - 1), threads);
    bands = b.apply(Op::umin, b.apply(Op::mul, each, threads), std::min(rows, max_bands));
    // The rows that two seams touch must not meet.
    Value* reaches = b.apply(Op::udiv, b.apply(Op::udiv, b.word(rows), bands), sweeps.reach);
    steps_per_pass = b.apply(Op::umax, b.apply(Op::udiv, b.apply(Op::add, reaches, 1), 2), 1);
  }

  Value* start_of(Value* band) {
    Value* scaled = b.apply(Op::mul, b.resize(band, i64, false), rows);
    Value* offset = b.apply(Op::udiv, scaled, b.resize(bands, i64, false));
    return b.apply(Op::add, b.resize(offset, i32, false), sweeps.first_row);
  }

  void run_pass(Value* first_step, Value* steps) {
    Value* has_seams = b.apply(Op::ult, b.word(1), b.apply(Op::umin, steps, bands));
    b.for_range(b.word(0), b.select(has_seams, b.word(2), b.word(1)), [&](Value* phase) {
      Region& group = b.emit(Op::for_groups, {b.apply(Op::sub, bands, phase)}, {1}).regions[0];
      Value* band = b.function.add_argument(group, i32);
      b.function.add_argument(group, i32);
      b.inside(group, [&] { run_band(band, b.apply(Op::ne, phase, 0), first_step, steps); });
    });
  }

  // A seam has the number of the band before it.
  void run_band(Value* band, Value* is_seam, Value* first_step, Value* steps) {
    Value* next = b.apply(Op::add, band, 1);
    Value *top = start_of(band), *bottom = start_of(next);
    b.for_range(b.word(0), steps, [&](Value* step) {
      Value* margin = b.apply(Op::mul, step, sweeps.reach);
      Value *above = b.apply(Op::sub, bottom, margin), *below = b.apply(Op::add, bottom, margin);
      Value* low = b.select(b.apply(Op::eq, band, 0), top, b.apply(Op::add, top, margin));
      Value* high = b.select(b.apply(Op::eq, next, bands), bottom, above);
      low = b.select(is_seam, above, low);
      high = b.select(is_seam, below, high);
      run_step(b.apply(Op::add, first_step, b.resize(step, i64, false)), low, high);
    });
  }

  void run_step(Value* step, Value* low, Value* high) {
    Cloner cloner(b);
    if (count)
      cloner.bind(count->counter, b.apply(Op::add, count->first,
                                          b.resize(b.apply(Op::udiv, step, sweeps.loops), i32, false)));
    Value* turn = b.apply(Op::urem, step, sweeps.loops);
    int number = 0;
    for (const Instruction* instruction : sweeps.code) {
      if (instruction->op != Op::parallel_for) {
        cloner.clone(*instruction);
        continue;
      }
      Values bounds = cloner(instruction->operands);
      size_t rank = bounds.size() / 2;
      bounds[0] = b.apply(Op::smax, low, bounds[0]);
      bounds[rank] = b.apply(Op::smin, high, bounds[rank]);
      b.when(b.apply(Op::eq, turn, number++), [&] { run_axes(*instruction, cloner, bounds, {}); });
    }
  }

  // Only the last axis stays a parallel loop, for the lanes.
  void run_axes(const Instruction& loop, Cloner& cloner, const Values& bounds, const Values& outer) {
    size_t axis = outer.size(), rank = bounds.size() / 2;
    Value *low = bounds[axis], *high = bounds[rank + axis];
    if (axis + 1 < rank)
      return b.for_range(low, high,
                         [&](Value* index) { run_axes(loop, cloner, bounds, joined(outer, {index})); });
    Instruction& row = b.emit(Op::parallel_for, {low, high});
    row.location = loop.location;
    Value* index = b.function.add_argument(row.regions[0], i32);
    b.inside(row.regions[0], [&] { cloner.splice(loop.regions[0], joined(outer, {index})); });
  }

  Builder& b;
  const Sweeps& sweeps;
  const std::optional<Count>& count;
  int64_t rows;
  Value *bands = nullptr, *steps_per_pass = nullptr;
};

bool fits_among_sweeps(const Instruction* instruction) {
  return instruction->has_any(pure) || may_be_sweep(*instruction);
}

class Tiler {
 public:
  explicit Tiler(Function& function) : b(function) {}

  void tile(Region& region) {
    const std::vector<Instruction*> code = std::exchange(region.body, {});
    b.inside(region, [&] {
      for (auto next = code.begin(); next != code.end();) {
        auto end = may_be_sweep(**next) ? std::find_if_not(next, code.end(), fits_among_sweeps) : next + 1;
        if (!tile_sequence({next, end}) && !tile_serial_loop(**next)) {
          for (Instruction* instruction : std::span(next, end)) {
            b.insert(*instruction);
            if (instruction->op == Op::parallel_for) continue;
            for (Region& inner : instruction->regions) tile(inner);
          }
        }
        next = end;
      }
    });
  }

  bool changed = false;

 private:
  bool tile_sequence(std::span<Instruction* const> code) {
    std::vector<Instruction*> loops;
    std::ranges::copy_if(code, std::back_inserter(loops),
                         [](const Instruction* each) { return each->op == Op::parallel_for; });
    std::optional<Sweeps> sweeps = loops.size() > 1 ? as_sweeps(loops, b.function.module) : std::nullopt;
    if (!sweeps || !is_worth_tiling(*sweeps)) return false;
    // Later code may use these.
    for (Instruction* instruction : code)
      if (instruction->op != Op::parallel_for) b.insert(*instruction);
    return build(*sweeps, std::nullopt);
  }

  bool tile_serial_loop(const Instruction& loop) {
    std::optional<Count> count = loop.op == Op::loop ? as_count(loop) : std::nullopt;
    if (!count || exits_of(loop).size() != 1) return false;
    std::vector<Instruction*> code = loop.regions[0].body;
    std::erase(code, exits_of(loop)[0]);
    if (!std::ranges::all_of(code, fits_among_sweeps)) return false;
    std::optional<Sweeps> sweeps = as_sweeps(code, b.function.module);
    return sweeps && is_worth_tiling(*sweeps) && build(*sweeps, count);
  }

  bool build(const Sweeps& sweeps, const std::optional<Count>& count) {
    b.location = (*std::ranges::find(sweeps.code, Op::parallel_for, &Instruction::op))->location;
    b.function.module.remark(
        b.location, "tiled in time: each band of rows takes several sweeps while it is in the cache");
    Tiles(b, sweeps, count).build();
    return changed = true;
  }

  Builder b;
};

}  // namespace

bool tile_sweeps(Function& function) {
  Tiler tiler(function);
  tiler.tile(function.body);
  return tiler.changed;
}

}  // namespace tic::passes
