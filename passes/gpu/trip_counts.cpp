// An exit compares two sums, and counters close the gap between them by a constant on each trip. The gap at
// the start is bounded term by term, after what the two sides share has cancelled.
#include "passes/gpu/trip_counts.h"

#include <algorithm>
#include <array>

#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// These keep the search short, and its arithmetic within 64 bits.
constexpr int max_depth = 6, max_steps = 64;
constexpr int64_t max_factor = 1 << 20;

// Values that the term is never above, or never below.
Values bounds_of(const Value& term, bool upper, Function& function) {
  auto between_zero_and = [&](int64_t top) { return Values{function.constant(i32, upper ? top : 0)}; };
  if (const Region* region = term.argument_of) {
    if (region->owner == nullptr || region->owner->op != Op::parallel_for) return {};
    size_t axis = std::ranges::find(region->arguments, &term) - region->arguments.begin();
    return {region->owner->operands[axis + (upper ? region->arguments.size() : 0)]};
  }
  const Values& operands = term.definition->operands;
  switch (term.definition->op) {
    case Op::smin:
    case Op::umin: return upper ? operands : Values{};
    case Op::smax: return upper ? Values{} : operands;
    case Op::and_:
    case Op::urem:
      if (!operands[1]->is_constant() || operands[1]->signed_bits() < 0) return {};
      return between_zero_and(operands[1]->signed_bits());
    case Op::local_id:
    case Op::subgroup_count: return between_zero_and(grid_group_size);
    default: return {};
  }
}

bool is_choice(const Value* value) {
  return std::ranges::any_of(std::array{Op::smin, Op::umin, Op::smax, Op::select},
                             [&](Op op) { return value->made_by(op) != nullptr; });
}

// Whether a loop shifts this argument right on each trip.
bool is_halved(const Region& body, const Value* value) {
  auto argument = std::ranges::find(body.arguments, value);
  if (argument == body.arguments.end()) return false;
  const Instruction* shift = body.yields[argument - body.arguments.begin()]->made_by(Op::lshr);
  return shift != nullptr && shift->operands[0] == value && shift->operands[1]->is_constant() &&
         shift->operands[1]->bits % value->type.bits() != 0;
}

}  // namespace

Value* compute(Builder& builder, Op op, Value* a, Value* b) {
  if (!a->is_constant() || !b->is_constant()) return builder.apply(op, a, b);
  return builder.constant(i32, ir::evaluate(op, i32, i32, a->bits, b->bits).value_or(0));
}

struct TripCounts::Sum {
  using Term = std::pair<Value*, int64_t>;

  void add(Value* value, int64_t factor, int depth = max_depth) {
    if (value->is_constant()) {
      constant += factor * value->signed_bits();
      return;
    }
    const Instruction* source = depth > 0 ? value->definition : nullptr;
    if (source != nullptr && (source->op == Op::add || source->op == Op::sub)) {
      add(source->operands[0], factor, depth - 1);
      return add(source->operands[1], source->op == Op::add ? factor : -factor, depth - 1);
    }
    if (source != nullptr && source->op == Op::mul && source->operands[1]->is_constant())
      if (int64_t product = factor * source->operands[1]->signed_bits(); std::abs(product) <= max_factor)
        return add(source->operands[0], product, depth - 1);
    if (int64_t total = take(value) + factor; total != 0) terms.emplace_back(value, total);
  }

  // Removes a term, and returns its factor.
  int64_t take(const Value* value) {
    auto term = std::ranges::find(terms, value, &Term::first);
    if (term == terms.end()) return 0;
    int64_t factor = term->second;
    terms.erase(term);
    return factor;
  }

  // Puts each counter's first value in its place, and returns by how much the sum changes on a trip.
  int64_t rewind(const Instruction& loop) {
    const Region& body = loop.regions[0];
    int64_t change = 0;
    for (auto [counter, factor] : std::vector(terms)) {
      if (counter->argument_of != &body || std::abs(factor) > max_factor) continue;
      size_t position = std::ranges::find(body.arguments, counter) - body.arguments.begin();
      Sum step;
      step.add(body.yields[position], 1);
      if (step.take(counter) != 1 || !step.terms.empty() || std::abs(step.constant) > max_count) continue;
      change += factor * step.constant;
      add(loop.operands[position], take(counter));
    }
    return change;
  }

  int64_t constant = 0;
  std::vector<Term> terms;
};

Value* TripCounts::most_entries(const Instruction& loop) {
  auto [entry, is_new] = counted.emplace(&loop, nullptr);
  if (!is_new) return entry->second;
  for (const Instruction* exit : exits_of(loop))
    entry->second = least(entry->second, entries_until(loop, exit->operands[0], true, max_depth));
  return entry->second;
}

Value* TripCounts::entries_until(const Instruction& loop, Value* condition, bool holds, int depth) {
  const Instruction* test = condition->definition;
  if (test == nullptr || depth == 0) return nullptr;
  // `&&` or `||` whose second operand may not be evaluated.
  if (test->op == Op::if_) {
    auto position = std::ranges::find(test->results, condition) - test->results.begin();
    for (bool is_taken : {true, false})
      if (test->regions[is_taken ? 0 : 1].yields[position]->is(holds ? 1 : 0))
        return entries_until(loop, test->operands[0], is_taken, depth - 1);
  }
  if (test->operands.size() != 2) return nullptr;
  Op op = test->op;
  Value *left = test->operands[0], *right = test->operands[1];
  if (op == Op::xor_ && right->is(1)) return entries_until(loop, left, !holds, depth - 1);
  if (op == (holds ? Op::or_ : Op::and_)) {
    Value* first = entries_until(loop, left, holds, depth - 1);
    return least(first, entries_until(loop, right, holds, depth - 1));
  }
  if (left->type != i32) return nullptr;
  if (op == (holds ? Op::eq : Op::ne)) {
    if (right->is(0) && is_halved(loop.regions[0], left)) return b.word(i32.bits() + 1);
    Value* falling = entries_until(loop, left, Test::equal, right, false);
    return falling != nullptr ? falling : entries_until(loop, right, Test::equal, left, false);
  }
  if (op != Op::slt && op != Op::sle && op != Op::ult && op != Op::ule) return nullptr;
  if (!holds) std::swap(left, right);
  bool is_strict = (op == Op::slt || op == Op::ult) == holds;
  return entries_until(loop, left, is_strict ? Test::less : Test::at_most, right, !has_any(op, is_signed));
}

Value* TripCounts::entries_until(const Instruction& loop, Value* left, Test test, Value* right,
                                 bool is_unsigned) {
  Sum gap;
  gap.add(left, 1);
  int64_t fall = -gap.rewind(loop);
  gap.add(right, -1);
  int64_t step = fall - gap.rewind(loop);
  // A counter may step over the one value that ends the loop, or wrap below zero.
  bool may_miss =
      test == Test::equal ? step != 1 : is_unsigned && fall != 0 && (step != 1 || test == Test::less);
  if (step <= 0 || step > max_count || may_miss) return nullptr;
  steps_left = max_steps;
  Value* distance = highest(gap);
  if (distance == nullptr) return nullptr;
  Value* rounded_up = compute(b, Op::add, distance, b.word(test == Test::less ? step : step - 1));
  Value* trips = step == 1 ? rounded_up : compute(b, Op::udiv, rounded_up, b.word(step));
  return compute(b, Op::umin, compute(b, Op::add, trips, b.word(1)), b.word(max_count));
}

Value* TripCounts::highest(const Sum& sum) {
  Value* term = nullptr;
  // A choice comes first, since what is in it may cancel another term.
  for (auto [value, factor] : sum.terms) {
    if (std::abs(factor) > max_factor) return nullptr;
    bool is_open = value->made_by(Op::group_id) == nullptr && !is_known(value, max_depth);
    if (is_open && (term == nullptr || is_choice(value))) term = value;
  }
  if (term == nullptr) return evaluate(sum);
  if (--steps_left < 0) return nullptr;
  Sum rest = sum;
  int64_t factor = rest.take(term);
  auto with = [&](Value* replacement) {
    Sum next = rest;
    next.add(replacement, factor);
    return highest(next);
  };
  if (const Instruction* choice = term->made_by(Op::select)) {
    Value* no = with(choice->operands[2]);
    // This is how `hide_chained_arguments` passes an argument on.
    if (no == nullptr || (!no->is_constant() && choice->operands[1]->is(0))) return no;
    Value* yes = with(choice->operands[1]);
    return yes != nullptr ? compute(b, Op::umax, yes, no) : nullptr;
  }
  Value* best = nullptr;
  for (Value* bound : bounds_of(*term, factor > 0, b.function)) best = least(best, with(bound));
  return best;
}

Value* TripCounts::evaluate(const Sum& sum) {
  if (std::abs(sum.constant) > max_count) return nullptr;
  Value* total = b.word(sum.constant);
  for (auto [value, factor] : sum.terms) {
    bool is_group = value->made_by(Op::group_id) != nullptr;
    if (is_group && factor < 0) continue;
    if (is_group && groups == nullptr) return nullptr;
    Value* term = is_group ? groups : build(value);
    if (factor != 1) term = compute(b, Op::mul, term, b.word(factor));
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
