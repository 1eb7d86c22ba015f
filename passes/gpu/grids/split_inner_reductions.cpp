// An iteration of the parallel loop is a row. A new parallel loop comes first, in which each of a row's parts
// takes some of the trips and leaves its totals in the frame. The row then combines these in order.
// A part fails no check, but notes the first trip that would. The row makes that trip again, and so reports
// what the serial loop would have.
#include <algorithm>
#include <bit>

#include "ir/arithmetic.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/grids/inner_reductions.h"
#include "passes/gpu/grids/trip_counts.h"
#include "passes/support/groups.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// More rows keep a GPU busy by themselves.
constexpr int64_t max_rows = 32768;
// The parts of one row, and of all. There are fewer only if the frame has no room for so many.
constexpr int max_row_bits = 12, max_bits = 17, min_bits = 16;
// Within what `shared_buffer_bytes` leaves for the frame.
constexpr int64_t max_frame_bytes = 3 << 20;
constexpr int64_t no_trip = UINT32_MAX;

Value* bit_width(Builder& b, Value* word) {
  return word->is_constant() ? b.word(std::bit_width(word->bits))
                             : (32 - Word(b, b.apply(Op::clz, word))).value();
}

// In 32 bits, since a task may compute it again.
Value* trips_of(Builder& b, const Limit& limit, const Region& row) {
  if (std::optional<uint64_t> trips = constant_trips(limit))
    return b.constant(i32, std::min<uint64_t>(*trips, UINT32_MAX));
  Cloner early(b);
  Value* low = Word(b, recompute(early, row, limit.counter.first)) + limit.offset;
  Value* high = recompute(early, row, limit.bound);
  if (limit.step < 0) std::swap(low, high);
  Word gap = Word(b, high) - low;
  if (limit.stop == Limit::Stop::exactly_at) return gap;
  bool takes_bound = limit.stop == Limit::Stop::past;
  Op order = takes_bound ? (limit.is_unsigned ? Op::ule : Op::sle) : (limit.is_unsigned ? Op::ult : Op::slt);
  Word later_trips = (takes_bound ? gap : gap - 1) / static_cast<int64_t>(magnitude(limit.step));
  return select({b, b.apply(order, low, high)}, min(later_trips, max_count) + 1, 0);
}

// Copies code without its writes and failures.
class DryRun {
 public:
  explicit DryRun(Builder& builder) : b(builder), cloner(builder) {}

  // Returns whether the region would have failed.
  Truth copy(const Region& region, const Instruction* end = nullptr) {
    Truth fails(b, b.truth(false));
    for (const Instruction* each : region.body) {
      if (each == end) break;
      if (each->op == Op::fail)
        fails = Truth(b, b.truth(true));
      else if (each->op == Op::if_)
        fails = fails | copy_branch(*each);
      else if (each->op != Op::write && each->op != Op::break_if)
        cloner.clone(*each);
    }
    return fails;
  }

  // Copies what leads to `target`, and calls `there` in its place.
  void reach(const Region& region, const Instruction& target, const std::function<void()>& there) {
    const Instruction* around = &target;
    while (around->parent != &region) around = around->parent->owner;
    copy(region, around);
    if (around == &target) return there();
    bool holds = Branch(*around).then().contains(target);
    Value* condition = cloner(around->condition());
    b.when(holds ? condition : b.invert(condition),
           [&] { reach(Branch(*around).arm(holds), target, there); });
  }

  Builder& b;
  Cloner cloner;

 private:
  Value* copy_branch(const Instruction& branch) {
    auto arm = [&](bool holds) {
      Value* fails = copy(Branch(branch).arm(holds));
      return joined(cloner(Branch(branch).arm(holds).yields), {fails});
    };
    Values results =
        b.branch(cloner(branch.condition()), [&] { return arm(true); }, [&] { return arm(false); });
    cloner.bind(branch.results, results);
    return results.back();
  }
};

// What a part hands to its row: each total, and then the first trip that fails, if any can.
Values shares_like(Builder& b, const InnerReduction& inner) {
  Values shares;
  for (size_t k = 0; k < inner.combiners.size(); ++k)
    if (auto combiner = inner.combiners[k])
      shares.push_back(b.identity(*combiner, inner.loop->operands[k]->type));
  if (contains_op(inner.loop->body(), Op::fail)) shares.push_back(b.word(no_trip));
  return shares;
}

struct Rows {
  Values extents;
  Value* count;
  int bits;  // together they have up to 2^bits parts
};

class Split {
 public:
  Split(Builder& builder, Instruction& parallel, const Rows& rows, InnerReduction inner, Value* trips)
      : b(builder),
        parallel(parallel),
        rows(rows),
        inner(std::move(inner)),
        loop(*this->inner.loop),
        trips(trips),
        identities(shares_like(b, this->inner)),
        bits(part_bits()),
        slots(compute(b, Op::shl, rows.count, bits)),
        kept(b, identities, slots->is_constant() ? slots->signed_bits() : int64_t{1} << rows.bits),
        lanes_are_rows(this->inner.rows_read_alike &&
                       (!rows.count->is_constant() || rows.count->bits >= grid_group_size)) {}

  void run() {
    b.function.module.remark(loop.location,
                             "this loop's trips are split across invocations, if they are "
                             "many and the parallel loop is short");
    lanes_are_rows ? run_parts_by_rows() : run_parts_by_trips();
    Values results;
    b.inside(*loop.parent, [&] {
      for (Instruction* each : std::exchange(b.region->body, {})) {
        if (each == &loop)
          results = combine_parts();
        else
          b.insert(*each);
      }
    });
    walk_uses(parallel.body(), [&](Value*& use) {
      if (use->definition == &loop)
        use = results[std::ranges::find(loop.results, use) - loop.results.begin()];
    });
  }

 private:
  Word word(Value* value) const { return {b, value}; }
  Word part_count() const { return word(b.word(1)) << bits; }

  // About the root of the trips, since a row takes its parts one after another too.
  Value* part_bits() const {
    auto apply = [&](Op op, Value* left, int64_t right) { return compute(b, op, left, b.word(right)); };
    Value* root = apply(Op::lshr, apply(Op::add, bit_width(b, trips), 1), 1);
    Value* row_bits = bit_width(b, apply(Op::sub, apply(Op::umax, rows.count, 1), 1));
    return compute(b, Op::umin, apply(Op::umin, root, max_row_bits),
                   compute(b, Op::sub, b.word(rows.bits), row_bits));
  }

  // The loop's arguments in one trip.
  Values carried_at(Value* trip, const Values& initial, const Values& totals) const {
    Values carried = initial;
    for (size_t k = 0, next = 0; k < carried.size(); ++k) {
      if (inner.combiners[k]) {
        carried[k] = totals[next++];
      } else if (std::optional<Counter> counter = as_counter(Loop(loop).carried()[k])) {
        auto step = static_cast<int64_t>(counter->step.constant);
        carried[k] = initial[k] + word(trip).resized(initial[k]->type) * step;
      }
    }
    return carried;
  }

  Values totals_among(const Values& carried) const {
    Values totals;
    for (size_t k = 0; k < carried.size(); ++k)
      if (inner.combiners[k]) totals.push_back(carried[k]);
    return totals;
  }

  Word slot_of(Word row, Word part) const {
    return lanes_are_rows ? part * rows.count + row : (row << bits) + part;
  }

  void run_parts_by_trips() const {
    Region& parts = b.emit(Op::parallel_for, {b.word(0), slots}).body();
    Word slot = word(b.function.add_argument(parts, i32));
    b.inside(parts, [&] { run_part(slot >> bits, slot & (part_count() - 1), slot); });
  }

  // A group has one part of many rows, so that a driver sees that its loads are uniform.
  void run_parts_by_rows() const {
    Value* padded = compute(b, Op::add, rows.count, b.word(grid_group_size - 1));
    Value* blocks = compute(b, Op::udiv, padded, b.word(grid_group_size));
    Values ends = {compute(b, Op::shl, b.word(1), bits), blocks, b.word(grid_group_size)};
    Region& parts = b.emit(Op::parallel_for, joined(Values(ends.size(), b.word(0)), ends)).body();
    auto index = [&] { return word(b.function.add_argument(parts, i32)); };
    Word part = index(), block = index(), lane = index();
    b.inside(parts, [&] {
      Word row = block * grid_group_size + lane;
      b.when(row < rows.count, [&] { run_part(row, part, slot_of(row, part)); });
    });
  }

  void run_part(Word row, Word part, Word slot) const {
    DryRun dry(b);
    ParallelLoop axes(parallel);
    for (size_t axis = axes.rank(); axis-- > 0; row = row / rows.extents[axis])
      dry.cloner.bind(axes.indices()[axis], (axis == 0 ? row : row % rows.extents[axis]) + axes.low(axis));
    dry.reach(parallel.body(), loop, [&] {
      Word rounds = (word(trips) + (part_count() - 1)) >> bits;
      kept.store(slot, b.fold_range(b.word(0), rounds, identities, [&](Value* round, const Values& shares) {
        Word trip = lanes_are_rows ? part * rounds + round : (word(round) << bits) + part;
        if (trips->is_constant() && bits->is_constant() &&
            std::cmp_greater_equal(std::countr_zero(trips->bits), bits->bits))
          return run_trip(dry, trip, shares);
        return b.branch(trip < trips, [&] { return run_trip(dry, trip, shares); }, [&] { return shares; });
      }));
    });
  }

  Values run_trip(DryRun& dry, Word trip, const Values& shares) const {
    dry.cloner.bind(Loop(loop).carried(), carried_at(trip, dry.cloner(loop.operands), shares));
    Truth fails = dry.copy(loop.body());
    Values next = totals_among(dry.cloner(Loop(loop).next()));
    if (next.size() < shares.size()) next.push_back(min(select(fails, trip, no_trip), shares.back()));
    return next;
  }

  Values combine_parts() const {
    ParallelLoop axes(parallel);
    Word row(b, b.word(0));
    for (size_t axis = 0; axis < axes.rank(); ++axis)
      row = row * rows.extents[axis] + (word(axes.indices()[axis]) - axes.low(axis));
    std::vector<Op> combiners;
    for (std::optional<Op> combiner : inner.combiners)
      if (combiner) combiners.push_back(*combiner);
    Values totals = totals_among(loop.operands);
    bool may_fail = totals.size() < identities.size();
    if (may_fail) {
      totals.push_back(b.word(no_trip));
      combiners.push_back(Op::umin);
    }
    totals = b.fold_range(b.word(0), part_count(), totals, [&](Value* part, Values so_far) {
      Values shares = kept.load(slot_of(row, word(part)));
      for (size_t k = 0; k < shares.size(); ++k) so_far[k] = b.apply(combiners[k], so_far[k], shares[k]);
      return so_far;
    });
    if (may_fail) b.when(word(totals.back()) != no_trip, [&] { repeat_trip(totals.back(), totals); });
    Cloner at_exit(b);
    at_exit.bind(Loop(loop).carried(), carried_at(trips, loop.operands, totals));
    return at_exit(inner.limit.exit->values());
  }

  void repeat_trip(Value* trip, const Values& totals) const {
    Cloner cloner(b);
    cloner.bind(Loop(loop).carried(), carried_at(trip, loop.operands, totals));
    for (const Instruction* each : loop.body().body)
      if (each != inner.limit.exit) cloner.clone(*each);
  }

  Builder& b;
  Instruction& parallel;
  const Rows& rows;
  InnerReduction inner;
  Instruction& loop;
  Value* trips;
  Values identities;
  Value *bits, *slots;  // each row has 2^bits parts
  GroupValues kept;
  // Then one load serves all lanes, and a part's trips follow each other. Otherwise it takes every nth.
  bool lanes_are_rows;
};

// A loop over several axes of unknown extent is most often over an image, and would only grow in vain.
bool may_be_short(const Instruction& loop, const PlanAnalysis& analysis) {
  ParallelLoop axes(loop);
  int64_t rows = 1, unknown = 0;
  for (size_t axis = 0; axis < axes.rank(); ++axis) {
    rows = std::min(rows * axes.constant_extent(axis).value_or(1), max_rows + 1);
    unknown += axes.constant_extent(axis) ? 0 : 1;
  }
  return rows != 0 && rows <= max_rows && unknown <= 1 &&
         std::ranges::all_of(loop.operands, [&](const Value* bound) { return analysis.is_on_host(bound); });
}

std::optional<int> part_bits_within_frame(Builder& b, const std::vector<InnerReduction>& reductions) {
  int64_t part_bytes = 0;
  for (const InnerReduction& inner : reductions)
    for (const Value* share : shares_like(b, inner)) part_bytes += share->type.bytes();
  for (int bits = max_bits; bits >= min_bits; --bits)
    if (b.function.frame_size + (part_bytes << bits) <= max_frame_bytes) return bits;
  return std::nullopt;
}

// The original is the one that is split, since the reductions name its instructions.
Values split_if_worthwhile(Builder& b, Instruction& parallel, const std::vector<InnerReduction>& reductions,
                           int bits) {
  Rows rows{axis_extents(b, parallel), b.word(1), bits};
  for (Value* extent : rows.extents)
    rows.count = compute(b, Op::mul, rows.count, compute(b, Op::umin, extent, b.word(max_rows + 1)));
  Values trips;
  Word most(b, b.word(0));
  for (const InnerReduction& inner : reductions)
    most = max(most, trips.emplace_back(trips_of(b, inner.limit, parallel.body())));
  Truth is_long = most - min_split_trips < max_count - min_split_trips;
  Truth is_worthwhile = is_long & (Word(b, rows.count) <= max_rows);
  Instruction& choice = b.emit(Op::if_, {is_worthwhile});
  Region &split = Branch(choice).then(), &whole = Branch(choice).otherwise();
  whole.yields = b.inside(whole, [&] { return Cloner(b).clone(parallel).results; });
  split.yields = b.inside(split, [&] {
    for (size_t k = 0; k < reductions.size(); ++k) Split(b, parallel, rows, reductions[k], trips[k]).run();
    return Cloner(b).clone(parallel).results;
  });
  for (const Value* total : parallel.results) b.function.add_result(choice, total->type);
  return choice.results;
}

}  // namespace

bool split_inner_reductions(Function& function) {
  std::vector<Instruction*> loops = find_all(function.body, Op::parallel_for);
  std::erase_if(loops, [](const Instruction* loop) {
    return !contains_op(loop->body(), Op::loop) || !ParallelLoop(*loop).is_plain();
  });
  if (loops.empty()) return false;
  PlanAnalysis analysis(function);
  std::map<const Instruction*, std::vector<InnerReduction>> found;
  for (const Instruction* loop : loops)
    if (may_be_short(*loop, analysis)) found[loop] = find_inner_reductions(*loop, analysis);
  return expand_each(function, [&](Rewriter& b, Instruction& loop) {
    auto reductions = found.find(&loop);
    if (reductions == found.end() || reductions->second.empty()) return false;
    std::optional<int> bits = part_bits_within_frame(b, reductions->second);
    if (bits) b.replace(loop, split_if_worthwhile(b, loop, reductions->second, *bits));
    return bits.has_value();
  });
}

}  // namespace tic::passes
