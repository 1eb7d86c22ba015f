#include "passes/analysis/induction.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "ir/arithmetic.h"
#include "passes/analysis/conditions.h"
#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

// Among the arguments of a `loop`, if it is one.
std::optional<size_t> position_in_loop(const Value* value) {
  const Region* body = value->argument_of;
  if (body == nullptr || body->owner == nullptr || body->owner->op != Op::loop) return std::nullopt;
  return value->type.is_integer() ? Loop(*body->owner).position_of(value) : std::nullopt;
}

// `stays` holds as long as the loop goes on. Its left or its right side may be the counter's.
std::optional<Limit> as_limit(const Instruction& exit, const Comparison& stays, bool is_left) {
  Affine tested = affine_of(is_left ? stays.left : stays.right);
  Value* value = tested.terms.size() == 1 && tested.terms[0].factor == 1 ? tested.terms[0].single() : nullptr;
  if (stays.op == Op::eq || value == nullptr || value->argument_of != exit.parent) return std::nullopt;
  std::optional<Counter> counter = as_counter(value);
  if (!counter || !counter->step.is_constant() || counter->step.is(0)) return std::nullopt;
  auto step = static_cast<int64_t>(counter->step.constant);
  if (stays.op != Op::ne && (step > 0) != is_left) return std::nullopt;
  Limit::Stop stop = stays.is_strict() ? Limit::Stop::at_or_past : Limit::Stop::past;
  return Limit{.exit = &exit,
               .counter = *counter,
               .step = step,
               .offset = static_cast<int64_t>(tested.constant),
               .bound = is_left ? stays.right : stays.left,
               .stop = stays.op == Op::ne ? Limit::Stop::exactly_at : stop,
               .is_unsigned = stays.is_unsigned()};
}

// A falling counter is counted as its negation, which rises.
int direction_of(const Limit& limit) { return limit.step > 0 ? 1 : -1; }

Wide rising(const Limit& limit, uint64_t bits) {
  Type type = limit.bound->type;
  bits &= type.all_ones();
  return (limit.is_unsigned ? Wide{bits} : Wide{sign_extend(type, bits)}) * direction_of(limit);
}

// The last value before the counter wraps.
Wide top_of(const Limit& limit) {
  uint64_t lowest = limit.is_unsigned ? 0 : limit.bound->type.sign_bit();
  return rising(limit, limit.step > 0 ? lowest - 1 : lowest);
}

// After wrapping, such a counter only takes the values that did not stop it before, and lower ones.
bool is_endless_once_wrapped(const Limit& limit) {
  return std::has_single_bit(static_cast<uint64_t>(magnitude(limit.step)));
}

bool can_count(const Limit& limit) {
  if (is_endless_once_wrapped(limit) || constant_trips(limit)) return true;
  return limit.stop != Limit::Stop::exactly_at && limit.bound->is_constant() &&
         rising(limit, limit.bound->bits) + magnitude(limit.step) <= top_of(limit);
}

}  // namespace

std::optional<Counter> as_counter(Value* value) {
  std::optional<size_t> position = position_in_loop(value);
  if (!position) return std::nullopt;
  const Region& body = *value->argument_of;
  Affine step = (affine_of(body.yields[*position]) - Affine::of_term(value)).wrapped(value->type);
  if (!step.all_values([&](const Value* each) { return is_invariant(*each, body); })) return std::nullopt;
  return Counter{value, Loop(*body.owner).initial()[*position], *position, std::move(step)};
}

size_t carried_position(const Value* carried) {
  const Values& all = carried->argument_of->arguments;
  return std::ranges::find(all, carried) - all.begin();
}

bool is_halved(const Value* value) {
  std::optional<size_t> position = position_in_loop(value);
  const Instruction* next = position ? value->argument_of->yields[*position]->definition : nullptr;
  if (next == nullptr || !next->has_any(combines) || next->left() != value) return false;
  const Value* by = next->right();
  if (!by->is_constant()) return false;
  if (next->op == Op::lshr || next->op == Op::ashr) return by->bits % value->type.bits() != 0;
  return (next->op == Op::sdiv || next->op == Op::udiv) && by->signed_bits() > 1;
}

std::vector<Limit> limits_of(const Instruction& loop) {
  std::vector<Limit> limits;
  for (const Instruction* exit : exits_of(loop))
    for (const Comparison& stays : comparisons_given(exit->condition(), false))
      for (bool is_left : {true, false})
        if (std::optional<Limit> limit = as_limit(*exit, stays, is_left)) limits.push_back(std::move(*limit));
  return limits;
}

std::optional<Limit> as_counted(const Instruction& loop) {
  std::vector<Instruction*> exits = exits_of(loop);
  if (exits.size() != 1 || !as_comparison(exits[0]->condition())) return std::nullopt;
  for (const Limit& limit : limits_of(loop))
    if (is_invariant(*limit.bound, loop.body()) && can_count(limit)) return limit;
  return std::nullopt;
}

std::optional<uint64_t> constant_trips(const Limit& counted) {
  if (!counted.counter.first->is_constant() || !counted.bound->is_constant()) return std::nullopt;
  Wide start = rising(counted, counted.counter.first->bits + counted.offset), step = magnitude(counted.step);
  Wide gap = rising(counted, counted.bound->bits) - start;
  if (counted.stop == Limit::Stop::exactly_at) {
    if (gap < 0) gap += period_of(counted.bound->type);
    return gap % step == 0 ? std::optional<uint64_t>(gap / step) : std::nullopt;
  }
  Wide trips = std::max<Wide>(ceil_div(gap + (counted.stop == Limit::Stop::past ? 1 : 0), step), 0);
  return start + trips * step <= top_of(counted) ? std::optional<uint64_t>(trips) : std::nullopt;
}

Value* build_trips(Builder& b, const Limit& counted, Value* bound) {
  if (std::optional<uint64_t> trips = constant_trips(counted)) return b.constant(i64, *trips);
  auto widened = [&](Value* value) {
    return Int(b, b.resize(value, i64, !counted.is_unsigned)) * direction_of(counted);
  };
  auto step = static_cast<int64_t>(magnitude(counted.step));
  Int start = widened(Int(b, counted.counter.first) + counted.offset), gap = widened(bound) - start;
  if (counted.stop == Limit::Stop::exactly_at) {
    Word ahead(gap & bound->type.all_ones());
    return select(ahead % step == 0, ahead / step, endless_trips);
  }
  Int trips(Word(max(gap + (counted.stop == Limit::Stop::past ? step : step - 1), 0)) / step);
  if (step == 1 && counted.stop == Limit::Stop::at_or_past) return trips;
  return select(start + trips * step <= static_cast<int64_t>(top_of(counted)), trips, endless_trips);
}

std::optional<size_t> count_entries(const Instruction& loop, size_t most) {
  const Region& body = loop.body();
  std::unordered_map<const Value*, uint64_t> known;
  auto value_of = [&](const Value* value) -> std::optional<uint64_t> {
    if (value->is_constant()) return value->bits;
    auto found = known.find(value);
    return found == known.end() ? std::nullopt : std::optional(found->second);
  };
  for (size_t entry = 1; entry <= most; ++entry) {
    std::unordered_map<const Value*, uint64_t> arguments;
    for (size_t k = 0; k < body.arguments.size(); ++k)
      if (auto bits = value_of((entry == 1 ? loop.operands : body.yields)[k]))
        arguments[body.arguments[k]] = *bits;
    known = std::move(arguments);
    for (const Instruction* instruction : body.body) {
      const Values& operands = instruction->operands;
      std::optional<uint64_t> first = operands.empty() ? std::nullopt : value_of(operands.front()), result;
      if (!first) continue;
      if (instruction->op == Op::break_if && *first != 0) return entry;
      if (instruction->op == Op::select)
        result = value_of(*first != 0 ? instruction->if_true() : instruction->if_false());
      else if (auto last = value_of(operands.back()); last && instruction->has_any(pure))
        result =
            evaluate(instruction->op, operands.front()->type, instruction->result()->type, *first, *last);
      if (result) known[instruction->result()] = *result;
    }
  }
  return std::nullopt;
}

}  // namespace tic::passes
