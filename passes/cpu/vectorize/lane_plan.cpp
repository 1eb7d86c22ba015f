#include "passes/cpu/vectorize/lane_plan.h"

#include <algorithm>
#include <bit>

#include "passes/analysis/affine.h"
#include "passes/cpu/vectorize/costs.h"
#include "passes/cpu/vectorize/lane_atomics.h"
#include "passes/cpu/vectorize/latency.h"

namespace tic::passes {
using namespace ir;
namespace {

// A longer body gains too little from a second, unmasked copy to pay for compiling it, unless that spares it
// gathers.
constexpr size_t max_copied_body = 600, max_speculated_body = 1500;
constexpr size_t max_short_loop = 24, max_interleaved_body = 2400, max_short_body = 160;
constexpr int64_t max_cached_locals = 32 << 10;
// So many sums keep the arithmetic units busy, and fit the registers.
constexpr int64_t totals_in_flight = 8, max_streamed_lanes = 32;
constexpr int min_lanes = 4, max_vectors = 4;
// More lanes only add to the shuffles that take long elements apart, or outnumber the ways of a cache set.
constexpr int max_spread_lanes = 8, min_long_stride = 6, cache_way = 4096;
// What it takes to find a stretch, and how much dearer general shapes must be for a loop to do without them.
constexpr double stretch_cost = 30, speculation_gain = 2, copy_gain = 1.2;

class Planner {
 public:
  Planner(const Instruction& loop, const Region& body, const LaneShapes& general,
          const LaneShapes& speculated, const Module& module)
      : loop(loop),
        body(body),
        general(general),
        speculated(speculated),
        module(module),
        unit(module.target.vectors),
        length(count_with_callees(body)),
        count(ParallelLoop(loop).constant_extent(0).value_or(INT32_MAX)) {
    walk(body, [&](const Instruction& each) {
      if (each.has_any(reads | writes) && !general(each.reference()).varying) accesses.push_back(&each);
    });
    for (const Instruction* branch : find_all(body, Op::if_))
      for (const Region& arm : branch->regions)
        for (const LaneShapes* shapes : {&general, &speculated})
          has_single_lanes |=
              !(*shapes)(branch->condition()).is_uniform() && suits_single_lanes(arm, *shapes);
    has_atomics = has_single_lanes || std::ranges::any_of(accesses, [](const Instruction* each) {
                    return Access(*each).is_atomic();
                  });
  }

  LanePlan run(Congruence extent) {
    LanePlan plan{.register_lanes = lanes_in_register(), .may_overlap = is_repeatable()};
    int lanes = plan.register_lanes * vectors_in_flight(plan.register_lanes);
    double masked = vector_cost(body, general, module, plan.register_lanes, true);
    double fast = vector_cost(body, speculated, module, plan.register_lanes, false);
    bool is_worth_longer_copy = masked > copy_gain * fast ||
                                (contains_loop && !inner_loops.are_arithmetic && lanes > plan.register_lanes);
    if (is_all_border(plan.register_lanes) ||
        length * lanes / plan.register_lanes >
            (is_worth_longer_copy ? max_speculated_body : max_copied_body)) {
      plan.masked_lanes = lanes;
      plan.cost = masked / plan.register_lanes;
      return plan;
    }
    plan.fast_lanes = lanes;
    plan.alternates = waits_for_own_stores();
    plan.cost = fast / plan.register_lanes;
    plan.leaves_rest = !speculated.assumptions.empty() || count <= lanes || extent.modulo(lanes) != Wide{0};
    if (plan.leaves_rest) plan_the_rest(plan, masked);
    return plan;
  }

 private:
  // A row of one vector, whose own index is compared with a constant.
  bool is_all_border(int lanes) const {
    auto is_index = [&](const Value* value) { return value->argument_of == &body; };
    return count <= lanes && std::ranges::any_of(speculated.assumptions, [&](const Instruction* assumed) {
             return is_comparison(*assumed) &&
                    (affine_of(assumed->left()) - affine_of(assumed->right())).all_values(is_index);
           });
  }

  void plan_the_rest(LanePlan& plan, double with_gathers) const {
    int lanes = plan.register_lanes;
    double scalar = scalar_cost(loop.body(), LaneShapes(loop.body()), module);
    double without = vector_cost(body, speculated, module, lanes, true);
    // A test of an inner loop's whole range may fail in every row.
    bool may_always_fail = std::ranges::any_of(speculated.assumptions, [&](const Instruction* assumed) {
      return !speculated.is_known_on_entry(assumed->operands[0]) ||
             !speculated.is_known_on_entry(assumed->operands[1]);
    });
    bool gathers_will_do = with_gathers < scalar * lanes / 2;
    plan.masked_copy_speculates =
        with_gathers > speculation_gain * without && !gathers_will_do && !may_always_fail;
    double masked = plan.masked_copy_speculates ? without + stretch_cost : with_gathers;
    if (masked >= scalar * lanes * 0.75) {
      plan.masked_copy_speculates = false;
      return;
    }
    plan.masked_lanes = lanes;
    if (plan.masked_copy_speculates || (!speculated.assumptions.empty() && with_gathers > without))
      plan.max_scalar_run = std::max(static_cast<int>(masked / scalar), plan.masked_copy_speculates ? 1 : 0);
  }

  int lanes_in_register() const {
    int widest = 1;
    auto note = [&](const Value* value) {
      if (!speculated(value).is_uniform() && !value->type.is_ref())
        widest = std::max(widest, value->type.bytes());
    };
    walk(body, [&](const Instruction& each) {
      auto varies = [&](const Value* value) { return speculated(value).varying; };
      if (each.op == Op::write) note(each.value());
      if (each.has_any(reads | writes) && speculated(each.index()).varying) widest = std::max(widest, 4);
      if (std::ranges::none_of(each.results, varies)) return;
      std::ranges::for_each(each.results, note);
      if (each.has_any(pure)) std::ranges::for_each(each.operands, note);
    });
    int64_t lanes =
        unit.lanes * 4 /
        (has_atomics || !loop.results.empty() || contains_op(body, Op::local) ? 4 : std::min(widest, 4));
    while (lanes > unit.lanes && lanes > speculated.longest_stretch) lanes /= 2;
    if (has_long_elements() || crowds_cache_set()) lanes = std::min<int64_t>(lanes, max_spread_lanes);
    while (lanes > min_lanes && count <= lanes / 2) lanes /= 2;
    return static_cast<int>(lanes);
  }

  bool has_long_elements() const {
    auto is_in_one = [&](const Instruction* each) {
      return each->op == Op::write && speculated(each->index()).stride >= min_long_stride;
    };
    return !contains_loop && length <= max_short_body && std::ranges::count_if(accesses, is_in_one) > 1;
  }

  bool crowds_cache_set() const {
    return std::ranges::any_of(accesses, [&](const Instruction* each) {
      int64_t apart = int64_t{speculated(each->index()).stride} * Access(*each).type().bytes();
      return apart != 0 && apart % cache_way == 0;
    });
  }

  bool is_repeatable() const {
    std::set<StorageKey> read, written;
    for (const Instruction* each : accesses) {
      if (each->has_any(reads)) read.insert(storage_key(Access(*each).storage()));
      if (each->has_any(writes)) written.insert(storage_key(Access(*each).storage()));
    }
    return loop.results.empty() &&
           std::ranges::none_of(read, [&](StorageKey key) { return written.contains(key); });
  }

  // Independent vectors hide each other's latency, until they no longer fit the registers.
  int vectors_in_flight(int lanes) const {
    int vectors = inner_loops.are_arithmetic ? vectors_for_arithmetic() : vectors_for_memory();
    size_t budget = inner_loops.are_arithmetic ? max_interleaved_body
                    : contains_loop            ? max_speculated_body
                                               : max_copied_body;
    int64_t most =
        std::min<int64_t>(has_atomics ? max_atomic_lanes : max_lanes_in_flight, speculated.longest_stretch);
    most = std::min(most, inner_loops.are_arithmetic ? 2 * count - 1 : count);
    while (vectors > 1 && (length * vectors > budget || int64_t{vectors} * lanes > most)) vectors /= 2;
    return vectors;
  }

  int vectors_for_arithmetic() const {
    return inner_loops.diverge && inner_loops.length <= max_short_loop && unit.registers >= 32 ? 4 : 2;
  }

  int vectors_for_memory() const {
    auto is_counter = [&](const Instruction* each) { return is_counter_update(*each, speculated); };
    auto is_scattered = [&](const Instruction* each) {
      LaneShape shape = speculated(each->index());
      return !shape.is_uniform() && !shape.is_consecutive();
    };
    if (local_bytes(body) * unit.lanes * 2 > max_cached_locals) return 1;
    // Each vector of them takes a turn at one cache line.
    if (std::ranges::any_of(accesses, is_counter)) return max_vectors;
    // Each vector's loop over its lanes ends in a misprediction.
    if (has_single_lanes && length <= max_short_body) return max_vectors;
    bool has_scattered = false;
    walk(body, [&](const Instruction& each) {
      // Outside the inner loops it matters little.
      bool matters =
          !contains_loop || (each.enclosing(Op::loop) != nullptr && body.contains(*each.enclosing(Op::loop)));
      if (!each.has_any(reads | writes)) return;
      bool is_local = general(each.reference()).varying;
      has_scattered |= Access(each).is_atomic() ||
                       (matters && (is_local ? !speculated(each.index()).is_uniform() : is_scattered(&each)));
    });
    if (has_scattered) return 1;
    int64_t carried =
        std::ranges::count_if(loop.results, [](const Value* total) { return total->type.is_float(); });
    if (length > max_short_body) carried = 0;
    // An inner loop that walks down columns takes more of each row.
    if (contains_loop) carried = std::max<int64_t>(carried, 1);
    for (const Instruction* inner : find_all(body, Op::loop))
      carried = std::max<int64_t>(
          carried, std::ranges::count_if(inner->body().arguments,
                                         [&](const Value* value) { return speculated(value).varying; }));
    if (waits_for_own_stores()) return max_vectors;
    // The loop's own instructions would weigh on so little work.
    if (carried == 0) return unit.lanes == min_lanes && length <= 2 * max_short_loop ? 2 : 1;
    // Processors fetch ahead less well for longer steps through memory.
    if (!contains_loop) carried = std::max(carried, totals_in_flight * unit.lanes / max_streamed_lanes);
    return static_cast<int>(
        std::clamp<uint64_t>(std::bit_floor<uint64_t>(totals_in_flight / carried), 1, max_vectors));
  }

  // A load that overlaps part of the last store cannot take its value, and waits until it reaches the cache.
  bool waits_for_own_stores() const {
    for (const Instruction* write : accesses) {
      if (write->op != Op::write || length > max_short_body) continue;
      for (const Instruction* read : accesses) {
        if (read->op != Op::read || read->reference() != write->reference()) continue;
        std::optional<int64_t> shift = constant_difference(write->index(), read->index());
        int64_t behind = shift.value_or(0) * Access(*read).type().bytes() + write->offset() - read->offset();
        if (shift && behind > 0 && behind < 4 * unit.lanes) return true;
      }
    }
    return false;
  }

  const Instruction& loop;
  const Region& body;
  const LaneShapes &general, &speculated;
  const Module& module;
  const VectorUnit& unit;
  size_t length;
  int64_t count;
  std::vector<const Instruction*> accesses;  // but for those of the lanes' own locals
  bool has_single_lanes = false, has_atomics, contains_loop = contains_op(body, Op::loop);
  InnerLoops inner_loops = study_inner_loops(body);
};

}  // namespace

int64_t local_bytes(const Region& body) {
  int64_t bytes = 0;
  for (const Instruction* local : find_all(body, Op::local)) bytes += local->bytes();
  return bytes;
}

LanePlan plan_lanes(const Instruction& loop, Congruence extent, const Region& body, const LaneShapes& general,
                    const LaneShapes& speculated, const Module& module) {
  return Planner(loop, body, general, speculated, module).run(extent);
}

}  // namespace tic::passes
