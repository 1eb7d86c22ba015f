// A sum is bounded by replacing its terms, one at a time, by what bounds them. Those that were computed last
// go first, so that what they share with other terms can cancel.
#include "passes/analysis/ranges.h"

#include <algorithm>

namespace tic::passes {
using namespace ir;
namespace {

// These bound the stack, and the time for one question.
constexpr int max_depth = 64, max_steps = 48, max_connectives = 3;
constexpr size_t max_narrowed = 32, max_inequalities = 16;
// A search ends before its numbers could overflow.
constexpr Wide max_scale = Wide{1} << 32, max_goal = Wide{1} << 80, infinite = Wide{1} << 110;

Wide saturated_product(Wide a, Wide b) {
  if (magnitude(a) < INT32_MAX && magnitude(b) < INT32_MAX) return a * b;
  double estimate = static_cast<double>(a) * static_cast<double>(b);
  if (std::abs(estimate) < static_cast<double>(infinite)) return a * b;
  return estimate < 0 ? -infinite : infinite;
}

Range product_of(Range a, Range b) {
  auto [low, high] = std::minmax({saturated_product(a.low, b.low), saturated_product(a.low, b.high),
                                  saturated_product(a.high, b.low), saturated_product(a.high, b.high)});
  return {low, high};
}

template <class Item>
void push_latest(std::vector<Item>& items, Item item, size_t most) {
  if (items.size() == most) items.erase(items.begin());
  items.push_back(item);
}

Definition opaque(Value* value) { return {.range = Range::of(value->type), .exact = Affine::of_term(value)}; }

std::optional<bool> decide(Facts& facts, const Value* condition, int connectives) {
  if (condition->is_constant()) return !condition->is(0);
  if (std::optional<Comparison> comparison = as_comparison(condition)) return facts.decide(*comparison);
  const Instruction* test = condition->definition;
  if (test == nullptr || connectives == 0) return std::nullopt;
  if (const Value* opposite = negated(condition)) {
    std::optional<bool> truth = decide(facts, opposite, connectives - 1);
    return truth ? std::optional(!*truth) : std::nullopt;
  }
  if (test->op != Op::and_ && test->op != Op::or_) return std::nullopt;
  bool decisive = test->op == Op::or_;
  std::optional<bool> a = decide(facts, test->left(), connectives - 1);
  std::optional<bool> b = decide(facts, test->right(), connectives - 1);
  if (a == decisive || b == decisive) return decisive;
  return a == b ? a : std::nullopt;
}

}  // namespace

class Facts::Search {
 public:
  // A number that the sum never exceeds. It looks no further once that is at most `goal`.
  Wide highest(Facts& facts, const Affine& sum, Wide goal) {
    Wide best = facts.rough_range(sum).high;
    if (best <= goal || steps_left <= 0) return best;
    std::optional<Pivot> pivot = choose_pivot(facts, sum);
    if (!pivot) return best;
    --steps_left;
    auto improve = [&](auto bound) {
      if (best > goal) best = std::min(best, bound());
    };
    const Definition& definition = *pivot->definition;
    if (const Affine* equal = equal_form(facts, *pivot)) {
      improve([&] { return highest_with(facts, *pivot, *equal, goal); });
    }
    for (const Affine* inequality : inequalities_on(facts, *pivot))
      improve([&] { return highest_given(facts, sum, *pivot, *inequality, goal); });
    if (needs_cases(*pivot)) {
      improve([&] {
        Wide worst = -infinite;
        for (int k = 0; k < 2 && worst < best; ++k) {
          // To learn from a condition takes searches too, and those must not go on to other conditions.
          bool assumes = definition.condition != nullptr && facts.state == State::learnt;
          Facts& there = assumes ? facts.assuming(definition.condition, k == 0) : facts;
          there.learn();
          if (there.is_unreachable) continue;
          worst = std::max(worst, highest_with(there, *pivot, definition.cases[k], std::max(goal, worst)));
        }
        return worst;
      });
    }
    Range own = facts.range_of_term(pivot->value);
    improve([&] { return highest_with(facts, *pivot, pivot->is_upper ? own.high : own.low, goal); });
    return best;
  }

 private:
  // The sum is coefficient * value + rest. It grows with the value if `is_upper`, and otherwise falls.
  struct Pivot {
    Value* value;
    const Definition* definition;
    Affine coefficient, rest;
    bool is_upper;
  };

  std::optional<Pivot> choose_pivot(Facts& facts, const Affine& sum) const {
    std::vector<std::pair<const Definition*, Value*>> candidates;
    sum.all_values([&](Value* value) {
      candidates.emplace_back(&facts.ranges.definition(value), value);
      return true;
    });
    std::ranges::sort(candidates, std::greater(),
                      [](const auto& each) { return std::pair(each.first->height, each.second->id); });
    for (auto [definition, value] : candidates) {
      if (definition->height == 0 && definition->inequalities.empty() && facts.inequalities.empty()) continue;
      auto parts = sum.split(value);
      if (!parts) continue;
      Range sign = facts.rough_range(parts->first);
      if (sign.low < 0 && sign.high > 0) continue;
      Pivot pivot{value, definition, std::move(parts->first), std::move(parts->second), sign.low >= 0};
      if (needs_cases(pivot) || equal_form(facts, pivot) != nullptr || !inequalities_on(facts, pivot).empty())
        return pivot;
    }
    return std::nullopt;
  }

  static const Affine* equal_form(Facts& facts, const Pivot& pivot) {
    const Definition& definition = *pivot.definition;
    if (definition.exact.factor_of(pivot.value) == 0) return &definition.exact;
    bool fits = definition.unwrapped && definition.window.contains(facts.rough_range(*definition.unwrapped));
    return fits ? &*definition.unwrapped : nullptr;
  }

  // A minimum is at most either case, which its inequalities say.
  static bool needs_cases(const Pivot& pivot) {
    using enum Definition::Choice;
    Definition::Choice choice = pivot.definition->choice;
    return choice != none && choice != (pivot.is_upper ? least : greatest);
  }

  std::vector<const Affine*> inequalities_on(const Facts& facts, const Pivot& pivot) const {
    std::vector<const Affine*> found;
    auto consider = [&](const Affine* inequality) {
      Wide factor = inequality->factor_of(pivot.value);
      if (factor != 0 && (factor < 0) == pivot.is_upper && magnitude(factor) <= max_scale &&
          std::ranges::count(in_use, inequality) == 0)
        found.push_back(inequality);
    };
    std::for_each(facts.inequalities.rbegin(), facts.inequalities.rend(), consider);
    for (const Affine& inequality : pivot.definition->inequalities) consider(&inequality);
    return found;
  }

  Wide highest_with(Facts& facts, const Pivot& pivot, const Affine& replacement, Wide goal) {
    std::optional<Affine> product = pivot.coefficient.times(replacement);
    return product ? highest(facts, std::move(*product) + pivot.rest, goal) : infinite;
  }

  // Adds the multiple of the inequality that cancels the pivot.
  Wide highest_given(Facts& facts, const Affine& sum, const Pivot& pivot, const Affine& inequality,
                     Wide goal) {
    Wide scale = magnitude(inequality.factor_of(pivot.value));
    std::optional<Affine> scaled = sum.times(scale),
                          added = (pivot.coefficient * (pivot.is_upper ? 1 : -1)).times(inequality);
    if (!scaled || !added) return infinite;
    in_use.push_back(&inequality);
    Wide scaled_goal = magnitude(goal) < max_goal ? goal * scale + scale - 1 : -infinite;
    Wide found = highest(facts, std::move(*scaled) + *added, scaled_goal);
    in_use.pop_back();
    return found < infinite ? floor_div(found, scale) : infinite;
  }

  int steps_left = max_steps;
  std::vector<const Affine*> in_use;
};

Affine Facts::exact(Value* value) {
  return value->is_constant() ? Affine::of_term(value) : ranges.definition(value).exact;
}

Range Facts::range_of_term(Value* value) {
  auto found = std::find_if(narrowed.rbegin(), narrowed.rend(),
                            [&](const auto& entry) { return entry.first == value; });
  return found != narrowed.rend() ? found->second : ranges.definition(value).range;
}

Range Facts::rough_range(const Affine& sum) {
  learn();
  Range total{sum.constant, sum.constant};
  for (const Term& term : sum.terms) {
    Range part{term.factor, term.factor};
    for (Value* value : term.product)
      if (value != nullptr) part = product_of(part, range_of_term(value));
    if (part.low <= -infinite || part.high >= infinite) return {-infinite, infinite};
    total = {total.low + part.low, total.high + part.high};
  }
  return total;
}

Range Facts::range(const Affine& sum) {
  Range rough = rough_range(sum);
  Wide high = Search().highest(*this, sum, rough.low), low = -Search().highest(*this, sum * -1, -rough.high);
  // The ends cross only where the code never runs.
  return low <= high ? Range{low, high} : Range{rough.low, rough.low};
}

bool Facts::proves_at_most(const Affine& a, const Affine& b) {
  return Search().highest(*this, a - b, 0) <= 0;
}

bool Facts::proves_within(const Affine& sum, Range range) {
  return range.contains(rough_range(sum)) ||
         (proves_at_most(sum, range.high) && proves_at_most(range.low, sum));
}

std::optional<bool> Facts::decide(const Value* condition) {
  return passes::decide(*this, condition, max_connectives);
}

std::optional<bool> Facts::decide(const Comparison& comparison) {
  Affine a = exact(comparison.left), b = exact(comparison.right);
  if (comparison.is_equality()) {
    bool is_equal = comparison.op == Op::eq;
    bool at_most = proves_at_most(a, b), at_least = proves_at_most(b, a);
    if (at_most && at_least) return is_equal;
    if (at_most ? proves_at_most(a + 1, b) : at_least && proves_at_most(b + 1, a)) return !is_equal;
    return std::nullopt;
  }
  int gap = comparison.is_strict() ? 1 : 0;
  // Without a sign, a negative number is a large one.
  auto orders_as_signed = [&](const Affine& lesser, const Affine& greater) {
    return !comparison.is_unsigned() || proves_at_most(0, lesser) || proves_at_most(greater, -1);
  };
  if (proves_at_most(a + gap, b) && orders_as_signed(a, b)) return true;
  if (proves_at_most(b + (1 - gap), a) && orders_as_signed(b, a)) return false;
  return std::nullopt;
}

Facts& Facts::assuming(const Value* assumed, bool holds) {
  Facts*& inner = ranges.assumed[{this, assumed, holds}];
  if (inner == nullptr) {
    inner = &ranges.facts.emplace_back(ranges, this);
    inner->condition = assumed;
    inner->truth = holds;
  }
  return *inner;
}

Facts& Facts::assuming(Value* value, Range range) {
  Facts& inner = ranges.facts.emplace_back(ranges, this);
  inner.learn();
  inner.learn_nonnegative(exact(value) - range.low);
  inner.learn_nonnegative(range.high - exact(value));
  return inner;
}

void Facts::learn() {
  if (state != State::fresh || ranges.depth >= max_depth) return;
  state = State::learning;
  ++ranges.depth;
  if (outer != nullptr) {
    outer->learn();
    is_unreachable = outer->is_unreachable;
    narrowed = outer->narrowed;
    inequalities = outer->inequalities;
  }
  if (condition != nullptr)
    for (const Comparison& comparison : comparisons_given(condition, truth)) learn(comparison);
  if (entered != nullptr) {
    ParallelLoop loop(*entered);
    for (size_t axis = 0; axis < loop.rank(); ++axis) learn({Op::slt, loop.low(axis), loop.high(axis)});
  }
  --ranges.depth;
  state = State::learnt;
}

void Facts::learn(const Comparison& comparison) {
  Affine left = exact(comparison.left), right = exact(comparison.right), gap = right - left;
  if (comparison.op == Op::eq) {
    learn_nonnegative(gap);
    learn_nonnegative(gap * -1);
  } else if (comparison.op == Op::ne) {
    if (proves_at_most(0, gap))
      learn_nonnegative(gap - 1);
    else if (proves_at_most(gap, 0))
      learn_nonnegative(gap * -1 - 1);
  } else if (!comparison.is_unsigned() || proves_at_most(0, right)) {
    if (comparison.is_unsigned()) learn_nonnegative(left);
    learn_nonnegative(gap - (comparison.is_strict() ? 1 : 0));
  }
}

void Facts::learn_nonnegative(const Affine& sum) {
  is_unreachable = is_unreachable || proves_at_most(sum, -1);
  for (const Term& term : sum.terms) {
    Value* value = term.single();
    if (value == nullptr) continue;
    Affine rest = sum;
    rest.add(term.product, -term.factor);
    Wide room = rough_range(rest).high;
    if (room >= infinite) continue;
    Range old = range_of_term(value), tighter = old;
    if (term.factor > 0)
      tighter.low = std::clamp(ceil_div(-room, term.factor), old.low, old.high);
    else
      tighter.high = std::clamp(floor_div(room, -term.factor), old.low, old.high);
    if (tighter != old) push_latest(narrowed, {value, tighter}, max_narrowed);
  }
  if (sum.terms.size() > 1)
    push_latest<const Affine*>(inequalities, &ranges.learnt.emplace_back(sum), max_inequalities);
}

Facts& Ranges::at(const Instruction& instruction) {
  const Points& inside = points_in(*instruction.parent);
  auto found = inside.after_exits.find(&instruction);
  return found != inside.after_exits.end() ? *found->second : *inside.start;
}

const Ranges::Points& Ranges::points_in(const Region& region) {
  if (auto found = points.find(&region); found != points.end()) return found->second;
  const Instruction* owner = region.owner;
  Facts* start = owner != nullptr ? &at(*owner) : &facts.emplace_back(*this, nullptr);
  if (owner != nullptr && owner->op == Op::if_)
    start = &start->assuming(owner->condition(), &region == &Branch(*owner).then());
  if (owner != nullptr && owner->op == Op::parallel_for) {
    start = &facts.emplace_back(*this, start);
    start->entered = owner;
  }
  Points& inside = points[&region] = {start, start, {}};
  if (owner == nullptr || owner->op != Op::loop) return inside;
  for (const Instruction* instruction : region.body) {
    if (inside.end != start) inside.after_exits[instruction] = inside.end;
    if (instruction->op == Op::break_if) inside.end = &inside.end->assuming(instruction->condition(), false);
  }
  return inside;
}

const Definition& Ranges::definition(Value* value) {
  if (auto found = definitions.find(value); found != definitions.end()) return found->second;
  // A later question may come to it by a shorter way.
  if (depth >= max_depth) return cut_short.try_emplace(value, opaque(value)).first->second;
  Definition& known = definitions.emplace(value, opaque(value)).first->second;
  ++depth;
  known = define(*this, value);
  --depth;
  return known;
}

}  // namespace tic::passes
