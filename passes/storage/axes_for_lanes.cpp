#include <algorithm>

#include "ir/views.h"
#include "passes/analysis/accumulation.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"
#include "passes/storage/habits.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

// A short column gains nothing. With more columns, code that goes along a row would leave the cache.
constexpr int64_t min_column = 256, max_few_columns = 64;
// A loop of several long axes can move its lanes to another, so it has the least say.
constexpr int64_t free_weight = 1, bound_weight = 4, inner_loop_weight = 8;
constexpr int max_index_length = 32;

// The last that is not so short that each lane takes all of it.
std::optional<size_t> lane_axis(const Instruction& loop) {
  for (size_t axis = ParallelLoop(loop).rank(); axis-- > 0;)
    if (ParallelLoop(loop).constant_extent(axis).value_or(INT32_MAX) > max_short_axis) return axis;
  return std::nullopt;
}

bool is_same_in_all_lanes(Value* value, const Value* lanes, int& budget) {
  const Region& body = *lanes->argument_of;
  if (value == lanes || --budget < 0) return false;
  if (!body.defines(*value) || value->argument_of == &body) return true;
  auto is_same = [&](Value* each) { return is_same_in_all_lanes(each, lanes, budget); };
  if (std::optional<Counter> counter = as_counter(value))
    return is_same(counter->first) && counter->step.all_values(is_same);
  const Instruction* source = value->definition;
  if (source != nullptr && source->op == Op::load) {
    Place place = place_of(source->reference());
    return place.local() == nullptr && place.steps.empty() && std::ranges::all_of(place.indices, is_same);
  }
  return source != nullptr && source->has_any(pure) && std::ranges::all_of(source->operands, is_same);
}

// Nothing if all lanes reach one element. Lookups do best with whole rows, so they count for the last.
std::optional<size_t> axis_walked(const Place& place, Value* lanes) {
  auto is_same = [&](Value* value) {
    int budget = max_index_length;
    return is_same_in_all_lanes(value, lanes, budget);
  };
  std::vector<size_t> moving;
  for (size_t axis = 0; axis < place.indices.size(); ++axis)
    if (!is_same(place.indices[axis])) moving.push_back(axis);
  if (moving.empty()) return std::nullopt;
  bool is_run = moving.size() == 1 &&
                (affine_of(place.indices[moving[0]]) - Affine::of_term(lanes)).all_values(is_same);
  return is_run ? moving[0] : place.indices.size() - 1;
}

// Whether each trip needs the one before, so that the loop cannot take the lanes itself.
bool is_recurrence(const Instruction& loop) {
  for (size_t k = 0; k < loop.operands.size(); ++k)
    if (!as_counter(Loop(loop).carried()[k]) && !accumulating_op(loop, k)) return true;
  std::map<const Value*, Place> stored;
  for (const Instruction* store : find_all(loop.body(), Op::store))
    if (Place place = place_of(store->reference());
        !loop.body().defines(*place.root) || place.local() == nullptr)
      stored.emplace(place.root, place);
  return std::ranges::any_of(find_all(loop.body(), Op::load), [&](const Instruction* load) {
    Place place = place_of(load->reference());
    auto other = stored.find(place.root);
    return other != stored.end() && (place.local() != nullptr || other->second.indices != place.indices);
  });
}

class Poll {
 public:
  explicit Poll(const Module& module) : module(module) {
    for (const Function* kernel : written_kernels(module))
      walk(kernel->body, [&](const Instruction& each) {
        if (is_place_access(each) && each.enclosing(Op::parallel_for) != nullptr) count(each);
      });
  }

  std::map<int64_t, size_t> result() const {
    std::map<int64_t, size_t> chosen;
    for (const auto& [id, tally] : votes) {
      auto best = static_cast<size_t>(std::ranges::max_element(tally) - tally.begin());
      if (tally[best] > tally.back() && module.fields[id].shape[best].typical() >= min_column &&
          columns_of(id, best) != 1)
        chosen.emplace(id, best);
    }
    while (drop_wide_fields(chosen)) continue;
    return chosen;
  }

 private:
  // What a parallel loop's lanes reach along another axis than the last.
  struct Crossings {
    std::set<int64_t> fields;
    bool keeps_rows = false;  // an inner loop may take the lanes, or some storage has a layout of its own
  };

  void count(const Instruction& access) {
    const Instruction& loop = *access.enclosing(Op::parallel_for);
    std::optional<size_t> lanes = lane_axis(loop);
    Place place = place_of(access.reference());
    if (!lanes || place.indices.size() < 2) return;
    std::optional<size_t> axis = axis_walked(place, loop.body().arguments[*lanes]);
    if (!axis) return;
    const Instruction* inner = access.enclosing(Op::loop);
    if (inner == loop.enclosing(Op::loop)) inner = nullptr;
    const Field* field = field_of(place, module);
    int64_t id = field != nullptr ? place.storage()->id() : 0;
    // The cells of a quantised field's words lie along its rows.
    bool is_free = field != nullptr && field->node == no_node && field->role != FieldRole::pool &&
                   !module.field_formats.contains(static_cast<int>(id));
    if (*axis + 1 < place.indices.size()) {
      Crossings& crossed = crossings[&loop];
      crossed.keeps_rows |= !is_free || *lanes > 0 || (inner != nullptr && !is_known_recurrence(*inner));
      if (is_free) crossed.fields.insert(id);
    }
    if (!is_free) return;
    votes[id].resize(place.indices.size());
    votes[id][*axis] +=
        (*lanes > 0 ? free_weight : bound_weight) * (inner != nullptr ? inner_loop_weight : 1);
  }

  bool is_known_recurrence(const Instruction& loop) {
    auto [entry, is_new] = recurrences.emplace(&loop, false);
    if (is_new) entry->second = is_recurrence(loop);
    return entry->second;
  }

  Size columns_of(int64_t id, size_t axis) const {
    Sizes others = module.fields[id].shape;
    others.erase(others.begin() + static_cast<ptrdiff_t>(axis));
    return product(others);
  }

  // A field of many columns lies along them only if no loop is then left to go along its rows.
  bool drop_wide_fields(std::map<int64_t, size_t>& chosen) const {
    size_t before = chosen.size();
    auto is_chosen = [&](int64_t id) { return chosen.contains(id); };
    for (const auto& [loop, crossed] : crossings) {
      if (!crossed.keeps_rows && std::ranges::all_of(crossed.fields, is_chosen)) continue;
      for (int64_t id : crossed.fields) {
        Size columns = is_chosen(id) ? columns_of(id, chosen.at(id)) : 0;
        if (!columns.is_constant() || columns.constant() > max_few_columns) chosen.erase(id);
      }
    }
    return chosen.size() != before;
  }

  const Module& module;
  std::map<int64_t, std::vector<int64_t>> votes;  // for each axis of each field
  std::map<const Instruction*, Crossings> crossings;
  std::map<const Instruction*, bool> recurrences;
};

}  // namespace

std::map<int64_t, size_t> axes_for_lanes(const Module& module) { return Poll(module).result(); }

}  // namespace tic::passes
