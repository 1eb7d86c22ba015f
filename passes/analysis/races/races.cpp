#include "passes/analysis/races/races.h"

#include <algorithm>
#include <ranges>
#include <set>
#include "passes/analysis/induction.h"

namespace tic::passes {
using namespace ir;
namespace {

// Steps of evaluation for one loop.
constexpr int max_steps = 400'000;
// How long a trial makes the axes whose bounds are not known: one of them, and the others. Short rows matter,
// since `i * 3 + k` has no race if the caller never gives more than 3.
constexpr int64_t short_extent = 3, other_extent = 2;
// For an index that folds back on itself, as `i % 16` does, and for an array, which may have any length.
constexpr int64_t folded_extent = 17, long_extent = 1 << 16;
// For a loop's first index, and for a value that an index is compared with.
constexpr int64_t trial_start = 11, trial_limit = 4;
constexpr size_t max_leaves = 64, max_landmarks = 12;

using Counts = std::map<const Value*, int64_t>;

// What pure arithmetic computes some values from.
struct Leaves {
  void add(Value* value) {
    if (seen.size() > max_leaves || !seen.insert(value).second) return;
    const Instruction* source = value->definition;
    if (value->is_constant()) {
      if (value->type == i32) constants.push_back(value->signed_bits());
    } else if (source == nullptr) {
      // A trial runs the first trip.
      const Instruction* owner = value->argument_of->owner;
      if (owner != nullptr &&
          (owner->op == Op::loop || (owner->op == Op::parallel_for && ParallelLoop(*owner).has_groups())))
        add(first_value_of(value));
    } else if (source->has_any(pure) && !source->has_any(field_stage | takes_floats) &&
               !source->operands.empty()) {
      for (Value* operand : source->operands) add(operand);
    } else if (value->type.is_integer()) {
      unknowns.push_back(value);
    }
  }

  Values unknowns;
  Numbers constants;
  std::set<const Value*> seen;
};

struct Box {
  Numbers lows, extents;
};

class Finder {
 public:
  Finder(Ranges& ranges, const Instruction& loop, const Module& module)
      : ranges(ranges), module(module), loop(loop), sharing(ranges, loop) {}

  std::vector<Race> run() {
    if (sharing.suspects.empty()) return {};
    for (size_t axis = 0; axis < loop.rank(); ++axis) {
      Leaves high;
      high.add(loop.high(axis));
      unknowns.push_back(high.unknowns);
      if (!high.unknowns.empty()) open_axes.push_back(axis);
    }
    std::vector<Race> races;
    for (const Sharing::Suspect& suspect : sharing.suspects) {
      if (std::ranges::count(races, suspect.read->use.instruction, &Race::read) != 0) continue;
      if (std::optional<Race> race = find(suspect)) races.push_back(std::move(*race));
    }
    return races;
  }

 private:
  std::optional<Race> find(const Sharing::Suspect& suspect) {
    Leaves indices;
    for (const Shared* access : {suspect.read, suspect.write}) {
      for (Value* index : access->use.place.indices) indices.add(index);
      for (const Instruction* step : access->use.place.steps) indices.add(step->index());
    }
    std::vector<std::pair<size_t, int64_t>> stretches;
    stretches.reserve(open_axes.size() + 1);
    for (size_t axis : open_axes) stretches.emplace_back(axis, short_extent);
    auto is_extent = [](const Value* count) { return count->made_by(Op::extent) != nullptr; };
    if (open_axes.size() == 1 && suspect.is_one_place)
      stretches.emplace_back(open_axes[0], folded_extent);
    else if (open_axes.size() == 1 && std::ranges::all_of(unknowns[open_axes[0]], is_extent))
      stretches.emplace_back(open_axes[0], long_extent);
    if (stretches.empty()) stretches.emplace_back(0, 0);
    for (auto [axis, extent] : stretches) {
      std::optional<Counts> counts = counts_for(axis, extent);
      if (!counts) continue;
      if (std::optional<Race> race = try_with(suspect, *counts, &indices.constants)) return race;
      if (!add_limits(suspect, indices, *counts)) continue;
      if (std::optional<Race> race = try_with(suspect, *counts, nullptr)) return race;
    }
    return std::nullopt;
  }

  // Two loads of one place, which a loop's two bounds may each make, get one number.
  bool assign(Counts& counts, Value* unknown, int64_t number) {
    const Instruction* load = unknown->made_by(Op::load);
    for (const auto& [other, known] : counts)
      if (load != nullptr && other->made_by(Op::load) != nullptr && other != unknown &&
          must_alias(accessed_place(*load), accessed_place(*other->definition)))
        number = known;
    counts[unknown] = number;
    return ranges.definition(unknown).range.contains({number, number});
  }

  std::optional<Box> box_in(Trial& trial) const {
    Box box;
    for (size_t axis = 0; axis < loop.rank(); ++axis) {
      std::optional<int64_t> low = trial.number(loop.low(axis)), high = trial.number(loop.high(axis));
      if (!low || !high || *high <= *low) return std::nullopt;
      box.lows.push_back(*low);
      box.extents.push_back(*high - *low);
    }
    return box;
  }

  // The least numbers for the unknowns with which the code gets to the loop, and the axes are long enough.
  std::optional<Counts> counts_for(size_t stretched, int64_t wanted) {
    auto [entry, is_new] = known_counts.try_emplace({stretched, wanted});
    if (!is_new) return entry->second;
    Counts counts;
    std::vector<size_t> axes = open_axes;
    std::ranges::partition(axes, [&](size_t axis) { return axis == stretched; });
    for (size_t axis = 0; axis < loop.rank(); ++axis) {
      Leaves low;
      low.add(loop.low(axis));
      for (Value* unknown : low.unknowns)
        if (!assign(counts, unknown, trial_start)) return std::nullopt;
    }
    for (size_t axis : axes)
      if (!lengthen(counts, axis, axis == stretched ? wanted : other_extent)) return std::nullopt;
    return entry->second = counts;
  }

  bool lengthen(Counts& counts, size_t axis, int64_t wanted) {
    Values free = unknowns[axis];
    std::erase_if(free, [&](const Value* unknown) { return counts.contains(unknown); });
    if (free.empty()) return true;
    auto is_enough = [&](int64_t number) {
      Counts tried = counts;
      for (Value* unknown : free) assign(tried, unknown, number);
      Trial trial(sharing, module, tried, budget);
      std::optional<int64_t> low = trial.number(loop.low(axis)), high = trial.number(loop.high(axis));
      return low && high && *high - *low >= wanted && trial.reaches_loop();
    };
    int64_t too_few = 0, enough = 1;
    for (; !is_enough(enough); enough *= 2) {
      if (enough == 1 << 24) return false;
      too_few = enough;
    }
    while (enough - too_few > 1) {
      int64_t middle = (too_few + enough) / 2;
      (is_enough(middle) ? enough : too_few) = middle;
    }
    return std::ranges::all_of(free, [&](Value* unknown) { return assign(counts, unknown, enough); });
  }

  // For `if (i < count)`. A value that is also part of an index may be what keeps the iterations apart.
  bool add_limits(const Sharing::Suspect& suspect, const Leaves& indices, Counts& counts) {
    Leaves limits;
    for (const Shared* access : {suspect.read, suspect.write}) {
      for (const Region* at = access->use.instruction->parent; at != &loop.body(); at = at->owner->parent) {
        if (at->owner->op != Op::if_) continue;
        for (const Comparison& test :
             comparisons_given(at->owner->condition(), at == &Branch(*at->owner).then()))
          if (!test.is_equality() && sharing.is_steady(test.right) && !sharing.is_steady(test.left))
            limits.add(test.right);
      }
    }
    size_t known = counts.size();
    for (Value* unknown : limits.unknowns) {
      auto is_it = [&](const Value* other) { return sharing.are_equal(unknown, other); };
      if (counts.contains(unknown) || std::ranges::any_of(indices.unknowns, is_it)) continue;
      if (!assign(counts, unknown, trial_limit)) return false;
    }
    return counts.size() != known;
  }

  // A few at each end of each axis. With `landmarks`, also those that far from the start along one axis, and
  // pairs at the distance that dependence analysis found.
  static std::vector<Numbers> choose_iterations(const Box& box, const Dependence& dependence,
                                                const Numbers* landmarks) {
    size_t rank = box.lows.size();
    int64_t near = landmarks == nullptr ? trial_limit : rank == 1 ? 16 : rank == 2 ? 4 : rank == 3 ? 3 : 2;
    std::set<Numbers> offsets{{}};
    for (size_t axis = 0; axis < rank; ++axis) {
      std::set<int64_t> along;
      for (int64_t k = 0; k < near; ++k) along.insert(k);
      if (landmarks != nullptr && rank <= 3) along.insert(box.extents[axis] - 1);
      if (landmarks != nullptr && rank == 1)
        along.insert({box.extents[0] - 2, box.extents[0] / 2, box.extents[0] / 2 - 1});
      for (const Numbers& start : std::exchange(offsets, {})) {
        for (int64_t offset : along) {
          Numbers longer = start;
          longer.push_back(offset);
          offsets.insert(longer);
        }
      }
    }
    if (landmarks != nullptr) add_distant(box, dependence, *landmarks, offsets);
    std::vector<Numbers> iterations;
    for (Numbers iteration : offsets) {
      bool is_inside = true;
      for (size_t axis = 0; axis < rank; ++axis) {
        is_inside &= iteration[axis] >= 0 && iteration[axis] < box.extents[axis];
        iteration[axis] += box.lows[axis];
      }
      if (is_inside) iterations.push_back(std::move(iteration));
    }
    return iterations;
  }

  static void add_distant(const Box& box, const Dependence& dependence, const Numbers& landmarks,
                          std::set<Numbers>& offsets) {
    size_t rank = box.lows.size();
    for (int64_t shift = 0; shift < 3; ++shift) {
      for (size_t axis = 0; axis < rank; ++axis) {
        for (int64_t landmark : landmarks | std::views::take(max_landmarks)) {
          for (int64_t offset : {std::abs(landmark), std::abs(landmark) - box.lows[axis]}) {
            Numbers far(rank, shift == 0 ? 0 : 1);
            far[axis] = offset + shift;
            offsets.insert(far);
          }
        }
      }
      if (dependence.distance.empty()) continue;
      Numbers reader(rank), writer(rank);
      for (size_t axis = 0; axis < rank; ++axis) {
        reader[axis] = shift + std::max<int64_t>(-dependence.distance[axis], 0);
        writer[axis] = reader[axis] + dependence.distance[axis];
      }
      offsets.insert({reader, writer});
    }
  }

  // Rows of an unknown length that are laid end to end, as by `i * 2 + k`, overlap only if the trial makes
  // them too long.
  bool needs_long_rows(const Sharing::Suspect& suspect, const Numbers& a, const Numbers& b) const {
    size_t differing = 0;
    for (size_t axis = 0; axis < a.size(); ++axis) differing += a[axis] != b[axis] ? 1 : 0;
    const Values& indices = suspect.write->use.place.indices;
    auto joins_axes = [&](Value* index) {
      Affine form = affine_of(index);
      return std::ranges::count_if(loop.indices(),
                                   [&](const Value* axis) { return form.factor_of(axis) != 0; }) > 1;
    };
    return !open_axes.empty() && differing > 1 &&
           (indices.size() < a.size() || std::ranges::any_of(indices, joins_axes));
  }

  // In a loop over sparse cells, only those of one dense block are.
  bool are_active_together(const Numbers& a, const Numbers& b) const {
    for (const Instruction* guard : loop.body().body) {
      const Field* field = guard->op == Op::visits ? field_of(place_of(guard->reference()), module) : nullptr;
      for (size_t axis = 0; field != nullptr && axis < a.size(); ++axis) {
        int64_t block = 1;
        for (int node = field->node; node != no_node && module.nodes[node].kind == NodeKind::dense;
             node = module.nodes[node].parent)
          block *= module.nodes[node].extents[axis].typical();
        if ((a[axis] - field->origin[axis]) / block != (b[axis] - field->origin[axis]) / block) return false;
      }
    }
    return true;
  }

  std::optional<Race> try_with(const Sharing::Suspect& suspect, const Counts& counts,
                               const Numbers* landmarks) {
    Trial trial(sharing, module, counts, budget);
    std::optional<Box> box = trial.reaches_loop() ? box_in(trial) : std::nullopt;
    if (!box) return std::nullopt;
    std::vector<Numbers> iterations = choose_iterations(*box, suspect.dependence, landmarks);
    std::vector<TrialRun> reads = trial.visits(*suspect.read, iterations);
    if (reads.empty()) return std::nullopt;
    std::vector<TrialRun> writes = trial.visits(*suspect.write, iterations);
    // Then the caller never makes the loop this long.
    if (trial.has_overrun && !open_axes.empty() && box->extents[open_axes[0]] >= long_extent)
      return std::nullopt;
    // Where all iterations name one scalar, it does not matter which of them the data lets through.
    bool is_common = suspect.is_one_place && sharing.is_steady(suspect.write->use.instruction->reference());
    // A minimum that stays as it was changes nothing, as in the pivot's row of Floyd and Warshall's method.
    bool may_keep =
        !suspect.is_one_place && suspect.dependence.kind != Dependence::Kind::conflict &&
        std::ranges::any_of(suspect.write->occasions, [](const Occasion& each) { return each.replaced; });
    if (may_keep) return std::nullopt;
    std::multimap<Numbers, const TrialRun*> written;
    for (const TrialRun& write : writes) written.emplace(write.scalar, &write);
    for (const TrialRun& read : reads) {
      for (auto [each, end] = written.equal_range(read.scalar); each != end && --budget >= 0; ++each) {
        const TrialRun& write = *each->second;
        int doubts = (read.hangs_on_data ? 1 : 0) + (write.hangs_on_data ? 1 : 0);
        // Otherwise the two might exclude each other.
        bool one_implies_other = std::ranges::includes(read.assumed, write.assumed) ||
                                 std::ranges::includes(write.assumed, read.assumed);
        if (read.iteration != write.iteration && !needs_long_rows(suspect, read.iteration, write.iteration) &&
            doubts <= (is_common ? 1 : 0) && one_implies_other &&
            (is_common || are_active_together(read.iteration, write.iteration)))
          return Race{suspect.read->use.instruction,
                      suspect.write->use.instruction,
                      suspect.is_one_place,
                      read.iteration,
                      write.iteration,
                      read.element};
      }
    }
    return std::nullopt;
  }

  Ranges& ranges;
  const Module& module;
  ParallelLoop<const Instruction> loop;
  Sharing sharing;
  int budget = max_steps;
  std::vector<Values> unknowns;  // in each axis's end
  std::vector<size_t> open_axes;
  std::map<std::pair<size_t, int64_t>, std::optional<Counts>> known_counts;
};

}  // namespace

std::vector<Race> find_races(Ranges& ranges, const Instruction& loop, const Module& module) {
  return Finder(ranges, loop, module).run();
}

}  // namespace tic::passes
