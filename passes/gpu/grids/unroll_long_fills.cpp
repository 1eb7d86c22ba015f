#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/induction.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/grids/trip_counts.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t min_total_trips = 2048, trips_together = 16;
constexpr size_t max_body = 16;
// Code for large matrices copies rows all the time, and a driver's time grows faster than the accesses.
constexpr int max_short_fills = 4;

// The counter goes from `first` by `step`, and does not wrap.
struct Fill {
  int64_t first, step, trips;
};

// A loop with a constant count, which carries only its counter and has a short plain body after its exit.
std::optional<Fill> as_fill(const Instruction& loop) {
  const auto& code = loop.body().body;
  if (Loop(loop).carried().size() != 1 || !loop.results.empty() || code.size() > max_body)
    return std::nullopt;
  std::optional<Limit> limit = as_counted(loop);
  std::optional<uint64_t> trips = limit && limit->bound->type == i32 ? constant_trips(*limit) : std::nullopt;
  if (!limit || !trips) return std::nullopt;
  auto is_pure = [](const Instruction* each) { return each->has_any(pure); };
  auto is_plain = [&](const Instruction* each) {
    return is_pure(each) || each->op == Op::read || each->op == Op::write;
  };
  auto exit = std::ranges::find(code, limit->exit);
  if (!std::all_of(code.begin(), exit, is_pure) || !std::all_of(exit + 1, code.end(), is_plain))
    return std::nullopt;
  Fill fill{limit->counter.first->signed_bits(), limit->step, static_cast<int64_t>(*trips)};
  return std::in_range<int32_t>(fill.first + fill.trips * fill.step) ? std::optional(fill) : std::nullopt;
}

// An array of several axes has a loop for each.
int64_t with_outer_trips(Builder& b, const Instruction& loop, int64_t trips) {
  const Instruction* outer = loop.parent->owner;
  for (; outer != nullptr && outer->op == Op::loop && trips < min_total_trips; outer = outer->parent->owner)
    if (const Value* entries = TripCounts(b).most_entries(*outer)) trips *= entries->signed_bits();
  return trips;
}

}  // namespace

bool unroll_long_fills(Function& function) {
  std::map<const Instruction*, int> short_fills;  // by parallel loop
  return expand_each(function, [&](Rewriter& b, Instruction& instruction) {
    std::optional<Fill> fill = instruction.op == Op::loop ? as_fill(instruction) : std::nullopt;
    if (!fill || fill->trips < trips_together ||
        with_outer_trips(b, instruction, fill->trips) < min_total_trips)
      return false;
    if (fill->trips < 2 * trips_together &&
        ++short_fills[instruction.enclosing(Op::parallel_for)] > max_short_fills)
      return false;
    Loop loop(instruction);
    int64_t left_over = fill->trips % trips_together;
    Int rest(b, b.word(fill->first + (fill->trips - left_over) * fill->step));
    b.loop(loop.initial(), [&](Values counter) {
      b.break_if(fill->step > 0 ? rest <= counter[0] : rest >= counter[0]);
      for (int64_t trip = 0; trip < trips_together; ++trip) {
        Cloner cloner(b);
        cloner.bind(loop.carried(), counter);
        for (const Instruction* each : loop.body().body)
          if (each->op != Op::break_if) cloner.clone(*each);
        counter = cloner(loop.next());
      }
      return counter;
    });
    loop.initial() = {rest};
    if (left_over != 0) b.insert(instruction);
    return true;
  });
}

}  // namespace tic::passes
