// The rows are cut into bands, and the sweeps into passes of several. In a pass's first phase each band runs
// every sweep, on fewer rows each time, so that it never needs its neighbours' new values. In the second,
// each seam between two bands runs them on the rows that were left out.
#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/tiling/sweeps.h"

namespace tic::passes {
using namespace ir;
namespace {

// What a band may take of a core's second-level cache, and what is taken to outgrow that.
constexpr int64_t band_bytes = 640 << 10, min_total_bytes = 1 << 20;
constexpr int64_t max_bands = 512, max_loops = 16;

Size rows_in_band(const Sweeps& sweeps) { return band_bytes / max(sweeps.row_bytes, 1); }

// Fewer are not worth tiling.
Size least_rows(const Sweeps& sweeps) {
  Size rows = (min_total_bytes - 1) / max(sweeps.row_bytes, 1) + 1;
  return select(is_at_most(3 * sweeps.reach, rows_in_band(sweeps)), rows, Size(INT32_MAX));
}

// A serial loop that runs the sweeps again and again, and carries nothing but counters.
struct Repetition {
  const Instruction* loop;
  Limit limit;
  std::vector<Counter> counters;
  bool tests_last;  // so the sweeps run once more than the exit is passed
};

std::optional<Repetition> as_repetition(const Instruction& loop) {
  std::optional<Limit> limit = loop.op == Op::loop && loop.results.empty() ? as_counted(loop) : std::nullopt;
  if (!limit || limit->bound->type.bits() > 32) return std::nullopt;
  const auto& code = loop.body().body;
  auto is_pure = [](const Instruction* each) { return each->has_any(pure); };
  auto exit = std::ranges::find(code, limit->exit);
  Repetition found{&loop, *limit, {}, !std::all_of(code.begin(), exit, is_pure)};
  if (found.tests_last && !std::all_of(exit + 1, code.end(), is_pure)) return std::nullopt;
  for (Value* carried : Loop(loop).carried()) {
    std::optional<Counter> counter = as_counter(carried);
    if (!counter || !counter->step.is_constant()) return std::nullopt;
    found.counters.push_back(*counter);
  }
  return found;
}

// The rows that any of the loops has.
struct Rows {
  Value *first, *end;
};

class Tiles {
 public:
  Tiles(Builder& builder, const Sweeps& sweeps, const std::optional<Repetition>& repetition, Rows all)
      : b(builder),
        sweeps(sweeps),
        repetition(repetition),
        loops(std::ssize(sweeps.loops)),
        first_row(b, all.first),
        rows(all.end - first_row),
        bands(count_bands()),
        // The rows that two seams touch must not meet.
        steps_per_pass(max((rows / bands / sweeps.reach + 1) / 2, 1)) {}

  void build() {
    Word steps(b, b.constant(i64, loops));
    if (repetition) {
      Cloner outside(b);
      Value* bound = recompute(outside, repetition->loop->body(), repetition->limit.bound);
      steps = (Word(b, build_trips(b, repetition->limit, bound)) + (repetition->tests_last ? 1 : 0)) * steps;
    }
    b.loop({b.constant(i64, 0)}, [&](const Values& state) {
      Word done(b, state[0]);
      b.break_if(done >= steps);
      Word taken = min(steps - done, steps_per_pass.resized(i64));
      run_pass(done, taken.resized(i32));
      return Values{done + taken};
    });
  }

 private:
  // As many for each thread, and so few that they fit its cache.
  Word count_bands() {
    Word threads(b, b.make(Op::thread_count, i32, {}));
    Word each = ((rows - 1) / rows_in_band(sweeps) + threads) / threads;
    return min(each * threads, min(rows, max_bands));
  }

  Word start_of(Word band) {
    return (band.resized(i64) * rows.resized(i64) / bands.resized(i64)).resized(i32) + first_row;
  }

  void run_pass(Word first_step, Word steps) {
    Truth has_seams = min(steps, bands) > 1;
    b.for_range(b.word(0), b.select(has_seams, b.word(2), b.word(1)), [&](Value* phase) {
      Region& group = b.emit(Op::for_groups, {bands - phase}, {1}).body();
      Word band(b, b.function.add_argument(group, i32));
      b.function.add_argument(group, i32);
      b.inside(group, [&] { run_band(band, Word(b, phase) != 0, first_step, steps); });
    });
  }

  // A seam has the number of the band before it.
  void run_band(Word band, Truth is_seam, Word first_step, Word steps) {
    Word next = band + 1, top = start_of(band), bottom = start_of(next);
    b.for_range(b.word(0), steps, [&](Value* counter) {
      Word step(b, counter), margin = step * sweeps.reach, above = bottom - margin, below = bottom + margin;
      Word low = select(band == 0, top, top + margin), high = select(next == bands, bottom, above);
      run_step(first_step + step.resized(i64), Int(select(is_seam, above, low)),
               Int(select(is_seam, below, high)));
    });
  }

  void run_step(Word step, Int low, Int high) {
    Cloner cloner(b);
    if (repetition)
      for (const Counter& counter : repetition->counters)
        cloner.bind(counter.value, counter.first + (step / loops).resized(counter.value->type) *
                                                       static_cast<int64_t>(counter.step.constant));
    Word turn = step % loops;
    int number = 0;
    for (const Instruction* instruction : sweeps.code) {
      if (instruction->op != Op::parallel_for) {
        cloner.clone(*instruction);
        continue;
      }
      Values lows = cloner(ParallelLoop(*instruction).lows()),
             highs = cloner(ParallelLoop(*instruction).highs());
      lows[0] = max(low, lows[0]);
      highs[0] = min(high, highs[0]);
      b.when(turn == number++, [&] { run_axes(*instruction, cloner, lows, highs, {}); });
    }
  }

  // Only the last axis stays a parallel loop, for the lanes.
  void run_axes(const Instruction& loop, Cloner& cloner, const Values& lows, const Values& highs,
                const Values& outer) {
    size_t axis = outer.size();
    if (axis + 1 < lows.size())
      return b.for_range(lows[axis], highs[axis],
                         [&](Value* index) { run_axes(loop, cloner, lows, highs, joined(outer, {index})); });
    Instruction& row = b.emit(Op::parallel_for, {lows[axis], highs[axis]});
    row.location = loop.location;
    Value* index = b.function.add_argument(row.body(), i32);
    b.inside(row.body(), [&] { cloner.splice(loop.body(), joined(outer, {index})); });
  }

  Builder& b;
  const Sweeps& sweeps;
  const std::optional<Repetition>& repetition;
  int64_t loops;
  Word first_row, rows, bands, steps_per_pass;
};

bool fits_among_sweeps(const Instruction* instruction) {
  return instruction->has_any(pure) || may_be_sweep(*instruction);
}

// Nothing, if only a run can tell.
std::optional<bool> is_worth_tiling(const Sweeps& sweeps) {
  Size least = least_rows(sweeps);
  if (std::ssize(sweeps.loops) > max_loops || is_less(sweeps.most_rows, least) == Size::constant(boolean, 1))
    return false;
  int64_t first = max_row, end = -max_row;
  for (const Instruction* each : sweeps.loops) {
    ParallelLoop loop(*each);
    if (!loop.constant_extent(0) || !least.is_constant()) return std::nullopt;
    first = std::min(first, loop.low(0)->signed_bits());
    end = std::max(end, loop.high(0)->signed_bits());
  }
  return first > -max_row && end < max_row && end - first >= least.constant();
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
  std::optional<Sweeps> find_sweeps(std::span<Instruction* const> code) const {
    std::optional<Sweeps> sweeps = as_sweeps(code, b.function.module);
    return sweeps && is_worth_tiling(*sweeps).value_or(true) ? sweeps : std::nullopt;
  }

  bool tile_sequence(std::span<Instruction* const> code) {
    std::vector<Instruction*> loops;
    std::ranges::copy_if(code, std::back_inserter(loops),
                         [](const Instruction* each) { return each->op == Op::parallel_for; });
    std::optional<Sweeps> sweeps = loops.size() > 1 ? find_sweeps(loops) : std::nullopt;
    if (!sweeps) return false;
    // Later code may use these.
    for (Instruction* instruction : code)
      if (instruction->op != Op::parallel_for) b.insert(*instruction);
    return build(*sweeps, std::nullopt, loops);
  }

  bool tile_serial_loop(Instruction& loop) {
    std::optional<Repetition> repetition = as_repetition(loop);
    if (!repetition) return false;
    std::vector<Instruction*> code = loop.body().body;
    std::erase(code, repetition->limit.exit);
    std::optional<Sweeps> sweeps =
        std::ranges::all_of(code, fits_among_sweeps) ? find_sweeps(code) : std::nullopt;
    auto has_fixed_rows = [&](const Instruction* sweep) {
      ParallelLoop rows(*sweep);
      return is_invariant(*rows.low(0), loop.body()) && is_invariant(*rows.high(0), loop.body());
    };
    return sweeps && std::ranges::all_of(sweeps->loops, has_fixed_rows) &&
           build(*sweeps, repetition, {&loop});
  }

  Rows rows_of(const Sweeps& sweeps, const std::optional<Repetition>& repetition) {
    Cloner cloner(b);
    auto outside = [&](Value* bound) {
      return repetition ? recompute(cloner, repetition->loop->body(), bound) : bound;
    };
    Int first(b, b.word(max_row)), end(b, b.word(-max_row));
    for (const Instruction* loop : sweeps.loops) {
      first = min(first, outside(ParallelLoop(*loop).low(0)));
      end = max(end, outside(ParallelLoop(*loop).high(0)));
    }
    return {first, end};
  }

  // Where sizes are known only at run time, the `plain` code stays for those that do not suit tiles.
  bool build(const Sweeps& sweeps, const std::optional<Repetition>& repetition,
             const std::vector<Instruction*>& plain) {
    b.location = sweeps.loops[0]->location;
    b.function.module.remark(
        b.location, "tiled in time: each band of rows takes several sweeps while it is in the cache");
    Rows rows = rows_of(sweeps, repetition);
    auto run_tiles = [&] {
      Tiles(b, sweeps, repetition, rows).build();
      return Values{};
    };
    changed = true;
    if (is_worth_tiling(sweeps).has_value()) return run_tiles().empty();
    Int first(b, rows.first), end(b, rows.end);
    b.branch((first > -max_row) & (end < max_row) & (end - first >= least_rows(sweeps)), run_tiles, [&] {
      for (Instruction* instruction : plain) b.insert(*instruction);
      return Values{};
    });
    return true;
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
