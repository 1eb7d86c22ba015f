// Two uses meet where all their indices are equal modulo 2^bits. The unknowns of those equations are the
// distances between the two iterations, one for each axis.
#include "passes/analysis/dependence.h"

#include <algorithm>

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_xors = 4;
// In one loop, whose pairs of uses could otherwise take quadratic time.
constexpr int max_solved = 4096;

// The largest power of two that divides a number other than 0.
Wide even_part(Wide number) { return number & -number; }

// The x for which odd * x is 1 modulo 2^64, by Newton's method.
uint64_t inverse_of(uint64_t odd) {
  uint64_t inverse = odd;
  for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
  return inverse;
}

// The number nearest to 0 that is the same modulo `period`.
Wide centred(Wide number, Wide period) { return number - floor_div(number + period / 2, period) * period; }

// The form, with the model's values in place of those that are computed alike.
Affine in_terms_of(const Affine& model, const Affine& form) {
  if (model.is_constant() || form.terms == model.terms) return form;
  auto counterpart = [&](Value* value) {
    model.all_values([&](Value* each) {
      if (is_same_value(each, value)) value = each;
      return value != each;
    });
    return Affine::of_term(value);
  };
  return form.with_each(counterpart).value_or(form);
}

// Whether equal indices are all that it takes to name one scalar.
bool are_alike(const Place& a, const Place& b) {
  return a.offset == b.offset &&
         std::ranges::equal(a.steps, b.steps, {}, &Instruction::immediates, &Instruction::immediates);
}

}  // namespace

class Iterations::Equations {
 public:
  Equations(Iterations& iterations, const Use& first, const Use& second)
      : iterations(iterations),
        spans(iterations.spans),
        facts(iterations.ranges.at(*first.instruction)),
        second_facts(iterations.ranges.at(*second.instruction)),
        distances(iterations.rank) {
    for (size_t axis = 0; axis < spans.size(); ++axis)
      if (facts.proves_at_most(spans[axis], 0)) distances[axis] = 0;
  }

  void add(Value* a, Value* b, int xors = max_xors) {
    Range in_first = facts.range(a), in_second = second_facts.range(b);
    is_impossible |= in_first.high < in_second.low || in_second.high < in_first.low;
    Subscript x = iterations.subscript(a, iterations.first_loop);
    Subscript y = iterations.subscript(b, iterations.second_loop);
    y.fixed = in_terms_of(x.fixed, y.fixed);
    if (auto inner = xors > 0 ? without_xor(x, y) : std::nullopt)
      return add(inner->first, inner->second, xors - 1);
    // Strides that differ say nothing of a distance.
    for (size_t axis = 0; axis < spans.size(); ++axis) {
      if (x.strides[axis] == in_terms_of(x.strides[axis], y.strides[axis])) continue;
      x.strides[axis] = 0;
      x.rest = x.rest + x.moves[axis];
      y.rest = y.rest + y.moves[axis];
    }
    Range high = facts.range(x.rest), low = second_facts.range(y.rest);
    Ranges& ranges = iterations.ranges;
    Congruence rest = congruence_of(ranges, x.rest) + congruence_of(ranges, y.rest * -1);
    equations.push_back(
        {a->type, x.strides, x.fixed - y.fixed, {high.low - low.high, high.high - low.low}, rest});
  }

  Dependence solve(bool are_sufficient) {
    // Each round but the last finds a distance.
    for (size_t round = 0; round <= spans.size(); ++round) {
      std::vector<std::optional<Wide>> before = distances;
      for (const Equation& equation : equations) {
        for (size_t axis = 0; axis < spans.size(); ++axis)
          if (is_open(equation, axis)) distances[axis] = solve_for(equation, axis);
        if (is_impossible || std::ranges::count(distances, 0) == std::ssize(distances) ||
            never_holds(equation))
          return {Dependence::Kind::distinct};
      }
      if (distances == before) break;
    }
    if (std::ranges::count(distances, 0) == std::ssize(distances)) return {Dependence::Kind::distinct};
    auto holds = [&](const Equation& equation) {
      std::optional<Bounds> sum = bounds_of(equation, std::nullopt);
      return !has_open_axis(equation) && sum && sum->low == sum->high &&
             sum->low.wrapped(equation.type).is(0);
    };
    if (!are_sufficient || !std::ranges::all_of(equations, holds)) return {Dependence::Kind::unknown};
    Dependence conflict{Dependence::Kind::conflict};
    for (std::optional<Wide> distance : distances)
      conflict.distance.push_back(static_cast<int64_t>(distance.value_or(0)));
    // No index looks at the axes that are left.
    if (std::ranges::count(conflict.distance, 0) == std::ssize(distances))
      conflict.distance[std::ranges::find(distances, std::optional<Wide>()) - distances.begin()] = 1;
    return conflict;
  }

 private:
  // fixed + rest - the sum of each stride times its axis's distance is a multiple of the type's period.
  struct Equation {
    Type type;
    std::vector<Affine> strides;
    Affine fixed;
    Range rest;
    Congruence rest_congruence;
  };

  struct Bounds {
    Affine low, high;
  };

  // An xor with one invariant leaves two values equal or different, as they were.
  std::optional<std::pair<Value*, Value*>> without_xor(const Subscript& x, const Subscript& y) const {
    auto parts_of = [](const Subscript& index, const Instruction& loop) -> std::pair<Value*, Value*> {
      const std::vector<Term>& terms = index.rest.terms;
      const Value* only = terms.size() == 1 && terms[0].factor % 2 != 0 ? terms[0].single() : nullptr;
      const Instruction* flip = only != nullptr ? only->made_by(Op::xor_) : nullptr;
      if (flip == nullptr || std::ranges::count(index.strides, Affine()) != std::ssize(index.strides))
        return {};
      Value *moving = flip->left(), *key = flip->right();
      if (is_invariant(*moving, loop.body())) return {key, moving};
      return is_invariant(*key, loop.body()) ? std::pair(moving, key) : std::pair<Value*, Value*>();
    };
    auto [a, first_key] = parts_of(x, iterations.first_loop);
    auto [b, second_key] = parts_of(y, iterations.second_loop);
    if (a == nullptr || b == nullptr || !is_same_value(first_key, second_key) || x.fixed != y.fixed ||
        x.rest.terms[0].factor != y.rest.terms[0].factor)
      return std::nullopt;
    return std::pair(a, b);
  }

  bool is_open(const Equation& equation, size_t axis) const {
    return !distances[axis] && !equation.strides[axis].is(0);
  }

  bool has_open_axis(const Equation& equation, std::optional<size_t> but = std::nullopt) const {
    for (size_t axis = 0; axis < spans.size(); ++axis)
      if (axis != but && is_open(equation, axis)) return true;
    return false;
  }

  std::optional<Affine> magnitude_of(const Affine& stride) {
    if (facts.proves_at_most(0, stride)) return stride;
    return facts.proves_at_most(stride, 0) ? std::optional(stride * -1) : std::nullopt;
  }

  // With the distances that are known.
  Affine centre_of(const Equation& equation) const {
    Affine centre = equation.fixed;
    for (size_t axis = 0; axis < spans.size(); ++axis)
      centre = centre - equation.strides[axis] * distances[axis].value_or(0);
    return centre.wrapped(equation.type);
  }

  // Of the equation's sum, without the part of one axis.
  std::optional<Bounds> bounds_of(const Equation& equation, std::optional<size_t> but) {
    Affine spread;
    for (size_t axis = 0; axis < spans.size(); ++axis) {
      if (axis == but || !is_open(equation, axis)) continue;
      std::optional<Affine> stride = magnitude_of(equation.strides[axis]);
      std::optional<Affine> reach = stride ? stride->times(spans[axis]) : std::nullopt;
      if (!reach) return std::nullopt;
      spread = spread + *reach;
    }
    Affine centre = centre_of(equation);
    return Bounds{centre + equation.rest.low - spread, centre + equation.rest.high + spread};
  }

  bool is_between(const std::optional<Bounds>& sum, const Affine& below, const Affine& above) {
    return sum && facts.proves_at_most(below + 1, sum->low) && facts.proves_at_most(sum->high + 1, above);
  }

  // Then the sum has to be 0 itself.
  bool cannot_wrap(const Equation& equation) {
    return is_between(bounds_of(equation, std::nullopt), -period_of(equation.type), period_of(equation.type));
  }

  bool never_holds(const Equation& equation) {
    Wide period = period_of(equation.type);
    std::optional<Bounds> sum = bounds_of(equation, std::nullopt);
    if (is_between(sum, 0, period) || is_between(sum, -period, 0)) return true;
    Congruence total = congruence_of(iterations.ranges, centre_of(equation)) + equation.rest_congruence;
    for (size_t axis = 0; axis < spans.size(); ++axis)
      if (is_open(equation, axis))
        total = total + congruence_of(iterations.ranges, equation.strides[axis]) * Congruence{};
    if (total.remainder == 0) return false;
    return (total + Congruence{period, 0}).remainder != 0 || cannot_wrap(equation);
  }

  std::optional<Wide> solve_for(const Equation& equation, size_t axis) {
    const Affine& stride = equation.strides[axis];
    std::optional<Bounds> others = bounds_of(equation, axis);
    if (!others) return std::nullopt;
    if (stride.is_constant() && others->low.is_constant() && others->low == others->high)
      return divide(others->low.constant, stride.constant, period_of(equation.type), spans[axis]);
    if (!cannot_wrap(equation)) return std::nullopt;
    if (!stride.is_constant()) {
      std::optional<Affine> size = magnitude_of(stride);
      return size && is_between(others, *size * -1, *size) ? std::optional<Wide>(0) : std::nullopt;
    }
    Wide size = magnitude(stride.constant);
    Wide least = ceil_div(facts.range(others->low).low, size),
         most = floor_div(facts.range(others->high).high, size);
    is_impossible |= least > most;
    return least == most ? std::optional(stride.constant > 0 ? least : -least) : std::nullopt;
  }

  // The one distance within the span whose product with the stride is `sum`, modulo `period`.
  std::optional<Wide> divide(Wide sum, Wide stride, Wide period, const Affine& span) {
    Wide shared = even_part(stride), spacing = period / shared;
    is_impossible |= sum % shared != 0;
    uint64_t quotient =
        static_cast<uint64_t>(sum / shared) * inverse_of(static_cast<uint64_t>(stride / shared));
    Wide nearest = centred(quotient, spacing);
    is_impossible |= facts.proves_at_most(span + 1, magnitude(nearest));
    bool is_only = facts.proves_at_most(span + 1, spacing - magnitude(nearest));
    return is_only ? std::optional(nearest) : std::nullopt;
  }

  Iterations& iterations;
  const std::vector<Affine>& spans;
  // What the first use's point says of invariants holds for both.
  Facts &facts, &second_facts;
  std::vector<Equation> equations;
  std::vector<std::optional<Wide>> distances;
  bool is_impossible = false;
};

Iterations::Iterations(Ranges& ranges, const Instruction& first, const Instruction& second)
    : ranges(ranges), first_loop(first), second_loop(second), rank(ParallelLoop(first).rank()) {
  Facts& facts = ranges.at(first);
  for (size_t axis = 0; axis < rank; ++axis)
    spans.push_back(facts.exact(ParallelLoop(first).high(axis)) - facts.exact(ParallelLoop(first).low(axis)) -
                    1);
}

const Iterations::Subscript& Iterations::subscript(Value* index, const Instruction& loop) {
  auto [entry, is_new] = subscripts.try_emplace({index, &loop});
  Subscript& found = entry->second;
  if (!is_new) return found;
  const Region& body = loop.body();
  auto is_fixed = [&](const Affine& part) {
    return part.all_values([&](const Value* value) { return is_invariant(*value, body); });
  };
  Affine form = affine_of(index);
  found = {.strides = std::vector<Affine>(rank), .moves = std::vector<Affine>(rank), .fixed = form.constant};
  for (const Term& term : form.terms) {
    Affine part;
    part.add(term.product, term.factor);
    Affine* home = is_fixed(part) ? &found.fixed : &found.rest;
    for (size_t axis = 0; axis < rank; ++axis) {
      auto by_axis = part.split(body.arguments[axis]);
      if (!by_axis || by_axis->first.is(0) || !is_fixed(by_axis->first)) continue;
      found.strides[axis] = found.strides[axis] + by_axis->first;
      home = &found.moves[axis];
    }
    *home = *home + part;
  }
  if (!found.rest.is(0) || std::ranges::count(found.strides, Affine()) + 1 != std::ssize(found.strides))
    return found;
  for (size_t axis = 0; axis < rank; ++axis)
    if (found.strides[axis].is_constant() && found.strides[axis].constant % 2 != 0) found.own_axis = axis;
  return found;
}

// The usual case, which needs no equations: on each axis, an index of both uses moves with it alone.
bool Iterations::are_each_own(const Values& a, const Values& b) {
  std::vector<bool> is_own(rank);
  for (size_t k = 0; k < a.size(); ++k) {
    const Subscript &x = subscript(a[k], first_loop), &y = subscript(b[k], second_loop);
    if (x.own_axis && y.own_axis && x.strides == y.strides && x.fixed == y.fixed) is_own[*x.own_axis] = true;
  }
  return std::ranges::count(is_own, false) == 0;
}

Dependence Iterations::between(const Use& first, const Use& second) {
  const Place &a = first.place, &b = second.place;
  bool is_private = a.local() != nullptr && first_loop.body().defines(*a.root);
  if (is_private || !may_share_scalar(a, b)) return {Dependence::Kind::distinct};
  if (a.storage() == nullptr || b.storage() == nullptr || a.indices.size() != b.indices.size())
    return {Dependence::Kind::unknown};
  if (are_each_own(a.indices, b.indices)) return {Dependence::Kind::distinct};
  if (++solved > max_solved) return {Dependence::Kind::unknown};
  Equations equations(*this, first, second);
  for (size_t k = 0; k < a.indices.size(); ++k) equations.add(a.indices[k], b.indices[k]);
  bool has_same_steps = are_alike(a, b);
  for (size_t k = 0; has_same_steps && k < a.steps.size(); ++k)
    equations.add(a.steps[k]->index(), b.steps[k]->index());
  return equations.solve(has_same_steps);
}

}  // namespace tic::passes
