#include "passes/exact/tickets.h"

#include <bit>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/place.h"
#include "passes/exact/prefix_sums.h"
#include "passes/exact/slices.h"
#include "passes/support/groups.h"
#include "passes/support/positions.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t most_entries = 1 << 16;
constexpr size_t most_noted_branches = 32;

using Sites = std::vector<Instruction*>;

bool is_append(const Instruction& site) { return site.op == Op::extend_list; }

// Nothing if that is not known.
std::optional<bool> is_same_counter(const Instruction& a, const Instruction& b, const Module& module) {
  if (is_append(a) != is_append(b)) return false;
  if (!is_append(a)) {
    if (!may_alias(accessed_place(a), accessed_place(b))) return false;
    return must_alias(accessed_place(a), accessed_place(b)) ? std::optional(true) : std::nullopt;
  }
  const Place first = place_of(a.reference()), second = place_of(b.reference());
  if (field_of(first, module)->node != field_of(second, module)->node) return false;
  for (size_t axis = 0; axis < first.indices.size(); ++axis)
    if (constant_difference(first.indices[axis], second.indices[axis]).value_or(0) != 0) return false;
  return std::ranges::equal(first.indices, second.indices, is_same_value) ? std::optional(true)
                                                                          : std::nullopt;
}

bool is_draw(const Instruction& site, const Region& body, const Module& module) {
  // That would activate its cell even if nothing drew.
  const Field* field = field_of(place_of(site.reference()), module);
  if (!is_append(site) && field != nullptr && is_sparse(module.nodes, field->node)) return false;
  bool is_sum = site.op == Op::atomic && site.result()->type == i32 &&
                (site.combiner() == Op::add || site.combiner() == Op::sub);
  return (is_sum || is_append(site)) && is_invariant(*site.reference(), body);
}

// All that accesses each of the causes' counters. Nothing if some of it is no draw.
std::optional<std::vector<Sites>> counters_of(const Instruction& loop, const Sites& causes,
                                              const Module& module) {
  std::vector<Sites> counters;
  bool suits = true;
  for (Instruction* cause : causes) {
    if (std::ranges::any_of(counters,
                            [&](const Sites& sites) { return std::ranges::count(sites, cause) != 0; }))
      continue;
    Sites& sites = counters.emplace_back();
    walk(loop.body(), [&](Instruction& each) {
      if (!is_append(each) && !is_place_access(each)) return;
      std::optional<bool> is_same = is_same_counter(*cause, each, module);
      if (is_same == false) return;
      suits &= is_same && is_draw(each, loop.body(), module);
      sites.push_back(&each);
    });
  }
  return suits ? std::optional(counters) : std::nullopt;
}

Sites all_of(const std::vector<Sites>& counters) {
  Sites all;
  for (const Sites& sites : counters) all.insert(all.end(), sites.begin(), sites.end());
  return all;
}

// An entry is one iteration of a slice or, in a loop that cannot be sliced, a run of indices of the first
// axis.
class Dealer {
 public:
  Dealer(Builder& builder, const Instruction& loop, const TicketPlan& plan, SumScratch& scratch)
      : b(builder), loop(loop), counters(plan.counters), needed(plan.needed), scratch(scratch) {}

  void build() {
    bool deactivates = false;
    walk(loop.body(), [&](const Instruction& each) { deactivates |= is_deactivation(each); });
    // A deactivation acts when its loop ends.
    if (deactivates || !host_knows_bounds(loop)) return deal_by_runs();
    Slices slices(b, loop, most_entries);
    note_branches(slices.most);
    slices.run({}, [&](const Values&) {
      deal(slices.most, slices.count(), [&](const Entry& entry) {
        build_parallel_loop(b, loop, slices.lows, slices.highs, [&](const Values& indices) {
          entry(slices.position_of(indices), [&](const Iteration& iteration) { iteration(indices); });
          return Values{};
        });
      });
      return Values{};
    });
  }

 private:
  using Iteration = std::function<void(const Values& indices)>;
  using Iterations = std::function<void(const Iteration&)>;
  using Entry = std::function<void(Value* position, const Iterations&)>;
  using Copies = std::map<const Instruction*, Instruction*>;

  void deal_by_runs() {
    const ParallelLoop whole(loop);
    Word extent(b, axis_extents(b, loop)[0]), length = extent / most_entries + 1;
    Word entries = select(extent == 0, 0, (extent - 1) / length + 1);
    std::vector<size_t> later_axes;
    for (size_t axis = 1; axis < whole.rank(); ++axis) later_axes.push_back(axis);
    deal(most_entries, entries, [&](const Entry& entry) {
      for_each_index(b, {entries}, [&](const Values& position) {
        entry(position[0], [&](const Iteration& iteration) {
          Word skipped = length * position[0];
          b.for_range(b.word(0), min(length, extent - skipped), [&](Value* step) {
            run_axes_in_order(b, loop, later_axes, [&](Values indices) {
              indices[0] = skipped + step + whole.low(0);
              iteration(indices);
              return Values{};
            });
          });
        });
      });
    });
  }

  // The dry run notes which way these go, so that the real one need not compute it again.
  void note_branches(int64_t most) {
    for (const Instruction* site : all_of(counters)) {
      for (const Instruction* branch = site->parent->owner; branch != &loop; branch = branch->parent->owner) {
        if (branch->op == Op::if_ && branch->enclosing(Op::loop) == loop.enclosing(Op::loop) &&
            std::ranges::count(branches, branch) == 0 && branches.size() < most_noted_branches)
          branches.push_back(branch);
      }
    }
    if (!branches.empty())
      notes = scratch.take({std::max<int64_t>(std::bit_ceil<uint64_t>(most), 256)}, 4, b.location);
  }

  void deal(int64_t most, Value* entries, const std::function<void(const Entry&)>& for_each_entry) {
    std::vector<PrefixSums> sums;
    while (sums.size() < counters.size()) sums.emplace_back(b, most, scratch);
    for_each_entry([&](Value* position, const Iterations& iterations) {
      const Values counts = start_cursors([&](size_t) { return b.word(0); });
      Value* taken = b.local(4);
      b.store(taken, b.word(0));
      iterations([&](const Values& indices) { run_dry(indices, counts, taken); });
      for (size_t k = 0; k < sums.size(); ++k) sums[k].set(position, b.load(i32, counts[k]));
      if (notes) b.store(b.element(b.field(*notes), {position}), b.load(i32, taken));
    });
    Values starts;
    for (size_t k = 0; k < sums.size(); ++k)
      starts.push_back(advance(*counters[k][0], sums[k].scan(entries)));
    for_each_entry([&](Value* position, const Iterations& iterations) {
      const Values cursors =
          start_cursors([&](size_t k) { return Word(b, starts[k]) + sums[k].before(position); });
      Value* taken = notes ? b.load(i32, b.element(b.field(*notes), {position})) : nullptr;
      iterations([&](const Values& indices) { run_in_earnest(indices, cursors, taken); });
    });
  }

  Values start_cursors(const std::function<Value*(size_t)>& start) {
    Values cursors;
    for (size_t k = 0; k < counters.size(); ++k) b.store(cursors.emplace_back(b.local(4)), start(k));
    return cursors;
  }

  Value* list_extent(const Instruction& append) {
    return b.word(field_of(place_of(append.reference()), b.function.module)->shape.back());
  }

  // Moves the counter past the loop's draws, and gives where it was. If nothing drew, its index may be out of
  // bounds.
  Value* advance(const Instruction& site, Value* total) {
    Cloner cloner(b);
    Value* place = recompute(cloner, loop.body(), site.reference());
    if (!is_append(site)) return b.atomic(Op::add, within_bounds(place), total);
    auto extend = [&]() -> Values {
      Word length(b, b.make(Op::list_length, i32, {place}));
      b.make(Op::extend_list, i32, {place});  // activates the list
      b.emit(Op::resize_list, {place, length + min(list_extent(site) - length, total)});
      return {length};
    };
    return b.branch(Word(b, total) != 0, extend, [&] { return Values{b.word(0)}; })[0];
  }

  Value* within_bounds(Value* reference) {
    const Place place = place_of(reference);
    Truth inside(b, b.truth(true));
    for (size_t axis = 0; axis < place.indices.size(); ++axis)
      inside = inside & position_on(b, place, axis, false).is_in_range(b);
    for (const Instruction* step : place.steps) inside = inside & (Word(b, step->index()) < step->length());
    return b.guarded(place.guard != nullptr ? reference->definition->reference() : reference, inside);
  }

  // In a loop that no region lists yet.
  Instruction& copy_body(const Values& indices, Copies& copies) {
    Instruction& holder = *b.function.create(Op::parallel_for);
    b.inside(holder.body(), [&] { Cloner(b).splice(loop.body(), indices); });
    std::vector<Instruction*> made;
    walk(holder.body(), [&](Instruction& each) { made.push_back(&each); });
    walk(loop.body(), [&](const Instruction& each) { copies.emplace(&each, made[copies.size()]); });
    return holder;
  }

  // Runs `build` so that what it emits comes just before the instruction.
  void put_before(Instruction& next, const std::function<void()>& build) {
    std::vector<Instruction*>& body = next.parent->body;
    const std::vector<Instruction*> rest(std::ranges::find(body, &next), body.end());
    body.resize(body.size() - rest.size());
    b.inside(*next.parent, build);
    body.insert(body.end(), rest.begin(), rest.end());
  }

  void finish_copy(Region& body, const Copies& copies, const Values& cursors) {
    std::map<const Value*, Value*> tickets;
    for (size_t k = 0; k < counters.size(); ++k) {
      for (const Instruction* original : counters[k]) {
        Instruction& site = *copies.at(original);
        put_before(site, [&] { tickets[site.result()] = draw(site, cursors[k]); });
        std::erase(site.parent->body, &site);
      }
    }
    walk_uses(body, [&](Value*& use) { use = tickets.contains(use) ? tickets[use] : use; });
    for (Instruction* each : body.body) b.insert(*each);
  }

  Value* draw(const Instruction& site, Value* cursor) {
    Word old(b, b.load(i32, cursor));
    b.store(cursor, is_append(site) ? (old + 1).value() : b.apply(site.combiner(), old, site.value()));
    return is_append(site) ? select(old < list_extent(site), old, -1) : old;
  }

  void run_dry(const Values& indices, const Values& counts, Value* taken) {
    Copies copies;
    Region& body = copy_body(indices, copies).body();
    Instructions kept;
    for (const Instruction* each : needed) kept.insert(copies.at(each));
    keep_only(b.function, body, kept);
    for (size_t k = 0; k < branches.size(); ++k) {
      Instruction& branch = *copies.at(branches[k]);
      put_before(branch, [&] { b.store(taken, one_if({b, branch.condition()}) << k | b.load(i32, taken)); });
    }
    finish_copy(body, copies, counts);
  }

  void run_in_earnest(const Values& indices, const Values& cursors, Value* taken) {
    Copies copies;
    Region& body = copy_body(indices, copies).body();
    for (size_t k = 0; k < branches.size(); ++k)
      copies.at(branches[k])->condition() = (Word(b, taken) & int64_t{1} << k) != 0;
    finish_copy(body, copies, cursors);
  }

  Builder& b;
  const Instruction& loop;
  const std::vector<Sites>& counters;
  const Instructions& needed;
  SumScratch& scratch;
  std::vector<const Instruction*> branches;
  std::optional<int> notes;  // a field, with a bit for each of those
};

}  // namespace

std::optional<TicketPlan> plan_tickets(const Instruction& loop, const Sites& causes, const Module& module) {
  if (!ParallelLoop(loop).is_plain() || !loop.results.empty() || contains_op(loop.body(), Op::watch))
    return std::nullopt;
  const auto counters = counters_of(loop, causes, module);
  if (!counters) return std::nullopt;
  const auto needed = needed_ahead(loop, all_of(*counters), module);
  return needed ? std::optional(TicketPlan{*counters, *needed}) : std::nullopt;
}

void deal_tickets(Builder& b, const Instruction& loop, const TicketPlan& plan, SumScratch& scratch) {
  scratch.start_loop();
  Dealer(b, loop, plan, scratch).build();
}

}  // namespace tic::passes
