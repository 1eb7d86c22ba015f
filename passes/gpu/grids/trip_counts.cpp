// An exit compares two sums, and counters close the gap between them by a constant on each trip. The gap at
// the start is bounded term by term, after what the two sides share has cancelled. These counts only size the
// dispatches, so unlike those of `analysis/` they take it that no sum wraps.
#include "passes/gpu/grids/trip_counts.h"

#include <algorithm>
#include <ranges>

#include "passes/analysis/induction.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// These keep the search short, and its arithmetic within 64 bits.
constexpr int max_depth = 6, max_steps = 64;
constexpr int64_t max_factor = 1 << 20;

// Puts each counter's first value in its place, and returns by how much the sum changes on a trip.
Wide rewind(Affine& sum, const Instruction& loop) {
  Wide change = 0;
  for (const Term& term : std::vector(sum.terms)) {
    Value* value = term.single();
    std::optional<Counter> counter =
        value != nullptr && value->argument_of == &loop.body() ? as_counter(value) : std::nullopt;
    if (!counter || !counter->step.is_constant()) continue;
    change += term.factor * counter->step.constant;
    sum = sum + (affine_of(counter->first) - Affine::of_term(value)) * term.factor;
  }
  return change;
}

// Whether a value that is halved on each trip comes to pass the test.
bool halves_until(const Comparison& leaves, const Instruction& loop) {
  Value* value = leaves.left;
  if (value->argument_of != &loop.body() || !is_halved(value) || !leaves.right->is_constant()) return false;
  if (evaluate(leaves.op, value->type, boolean, 0, leaves.right->bits) == 0 || leaves.op == Op::ne)
    return false;
  // A negative number stays at -1.
  return has_any(leaves.op, is_signed) ||
         Loop(loop).next()[carried_position(value)]->definition->op != Op::ashr;
}

bool is_choice(const Value* value) {
  return std::ranges::any_of(std::array{Op::smin, Op::umin, Op::smax, Op::select},
                             [&](Op op) { return value->made_by(op) != nullptr; });
}

}  // namespace

Value* compute(Builder& builder, Op op, Value* a, Value* b) {
  if (!a->is_constant() || !b->is_constant()) return builder.apply(op, a, b);
  return builder.constant(i32, ir::evaluate(op, i32, i32, a->bits, b->bits).value_or(0));
}

Value* TripCounts::most_entries(const Instruction& loop) {
  auto [entry, is_new] = counted.emplace(&loop, nullptr);
  if (!is_new) return entry->second;
  for (const Instruction* exit : exits_of(loop))
    for (const Comparison& stays : comparisons_given(exit->condition(), false))
      entry->second = least(entry->second, entries_until(loop, stays.opposite()));
  return entry->second;
}

Value* TripCounts::entries_until(const Instruction& loop, const Comparison& leaves) {
  if (leaves.left->type != i32 || leaves.op == Op::ne) return nullptr;
  if (halves_until(leaves, loop)) return b.word(i32.bits() + 1);
  Value* falling = entries_to_close(loop, leaves);
  if (falling != nullptr || leaves.op != Op::eq) return falling;
  return entries_to_close(loop, {Op::eq, leaves.right, leaves.left});
}

Value* TripCounts::entries_to_close(const Instruction& loop, const Comparison& leaves) {
  Affine left = affine_of(leaves.left), right = affine_of(leaves.right);
  Wide fall = -rewind(left, loop), step = fall + rewind(right, loop);
  // A counter may step over the one value that ends the loop, or wrap below zero.
  bool may_miss = leaves.op == Op::eq
                      ? step != 1
                      : leaves.is_unsigned() && fall != 0 && (step != 1 || leaves.is_strict());
  if (step <= 0 || step > max_count || may_miss) return nullptr;
  steps_left = max_steps;
  Value* distance = highest(left - right);
  if (distance == nullptr) return nullptr;
  auto stride = static_cast<int64_t>(step);
  Value* rounded_up = compute(b, Op::add, distance, b.word(leaves.is_strict() ? stride : stride - 1));
  Value* trips = stride == 1 ? rounded_up : compute(b, Op::udiv, rounded_up, b.word(stride));
  return compute(b, Op::umin, compute(b, Op::add, trips, b.word(1)), b.word(max_count));
}

// Sums that the value is never above, or never below.
std::vector<Affine> TripCounts::bounds_of(Value* value, bool upper) {
  if (value->made_by(Op::local_id) != nullptr) return {upper ? b.function.module.target.max_group_size : 0};
  if (value->made_by(Op::subgroup_count) != nullptr) return {upper ? grid_group_size : 0};
  if (const Instruction* least = value->made_by(Op::umin); least != nullptr && upper)
    return {affine_of(least->left()), affine_of(least->right())};
  const Definition& known = ranges.definition(value);
  std::vector<Affine> bounds{upper ? known.range.high : known.range.low};
  for (const Affine& inequality : known.inequalities) {
    if (inequality.factor_of(value) != (upper ? -1 : 1)) continue;
    Affine bound = Affine::of_term(value) + inequality * (upper ? 1 : -1);
    if (std::optional<Affine> expanded = bound.with_each(affine_of)) bounds.push_back(*expanded);
  }
  return bounds;
}

Value* TripCounts::highest(const Affine& sum) {
  Value* open = nullptr;
  // A choice comes first, since what is in it may cancel another term.
  for (const Term& term : sum.terms) {
    if (magnitude(term.factor) > max_factor) return nullptr;
    Value* value = term.single();
    auto is_at_hand = [&](Value* each) {
      return each == nullptr || (each->type == i32 && is_known(each, max_depth));
    };
    if (std::ranges::all_of(term.product, is_at_hand)) continue;
    if (value == nullptr) return nullptr;
    if (value->made_by(Op::group_id) == nullptr && (open == nullptr || !is_choice(open))) open = value;
  }
  if (open == nullptr) return evaluate(sum);
  if (--steps_left < 0) return nullptr;
  Wide factor = sum.factor_of(open);
  auto with = [&](const Affine& replacement) {
    return highest(sum + (replacement - Affine::of_term(open)) * factor);
  };
  if (const Instruction* choice = open->made_by(Op::select)) {
    Value* no = with(affine_of(choice->if_false()));
    // This is how `hide_chained_arguments` passes an argument on.
    if (no == nullptr || (!no->is_constant() && choice->if_true()->is(0))) return no;
    Value* yes = with(affine_of(choice->if_true()));
    return yes != nullptr ? compute(b, Op::umax, yes, no) : nullptr;
  }
  Value* best = nullptr;
  for (const Affine& bound : bounds_of(open, factor > 0))
    if (magnitude(bound.constant) <= max_count) best = least(best, with(bound));
  return best;
}

Value* TripCounts::evaluate(const Affine& sum) {
  if (magnitude(sum.constant) > max_count) return nullptr;
  Value* total = b.word(static_cast<int64_t>(sum.constant));
  for (const auto& [values, factor] : sum.terms) {
    bool is_group = values[0]->made_by(Op::group_id) != nullptr;
    if (is_group && factor < 0) continue;
    if (is_group && groups == nullptr) return nullptr;
    Value* term = is_group ? groups : build(values[0]);
    for (Value* value : values | std::views::drop(1))
      if (value != nullptr) term = compute(b, Op::mul, term, build(value));
    if (factor != 1) term = compute(b, Op::mul, term, b.word(static_cast<int64_t>(factor)));
    total = total->is(0) ? term : compute(b, Op::add, total, term);
  }
  // A loop that is sure not to run has been folded, so a negative constant is a large one that has wrapped.
  if (total->is_constant() && total->signed_bits() < 0) return nullptr;
  return compute(b, Op::smax, total, b.word(0));
}

Value* TripCounts::least(Value* one, Value* other) {
  if (one == nullptr || other == nullptr) return one != nullptr ? one : other;
  return compute(b, Op::umin, one, other);
}

bool TripCounts::is_known(Value* value, int depth) {
  if (!inputs || value->type.is_float()) return false;
  if (value->is_constant() || inputs(value) != nullptr) return true;
  const Instruction* source = value->definition;
  return source != nullptr && source->has_any(on_host) && source->op != Op::argument && depth > 0 &&
         std::ranges::all_of(source->operands, [&](Value* each) { return is_known(each, depth - 1); });
}

Value* TripCounts::build(Value* known) {
  if (known->is_constant() || cloner.is_bound(known)) return cloner(known);
  if (Value* input = inputs(known)) {
    cloner.bind(known, input);
    return input;
  }
  for (Value* operand : known->definition->operands) build(operand);
  return cloner.clone(*known->definition).result();
}

}  // namespace tic::passes
