#include "passes/analysis/congruences.h"

#include <algorithm>
#include <bit>

#include "passes/analysis/induction.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_visited = 32;
// Two numbers up to this can be multiplied.
constexpr Wide max_number = Wide{1} << 62;

Wide gcd(Wide a, Wide b) { return b == 0 ? magnitude(a) : gcd(b, a % b); }

Congruence reduced(Wide modulus, Wide remainder) {
  if (modulus == 0) return {0, remainder};
  return {modulus, remainder - floor_div(remainder, modulus) * modulus};
}

// After any multiple of `period` has been added.
Congruence up_to(Congruence known, Wide period) {
  return reduced(gcd(known.modulus, period), known.remainder);
}

Congruence either(Congruence a, Congruence b) { return up_to(a, gcd(b.modulus, a.remainder - b.remainder)); }

class Congruences {
 public:
  explicit Congruences(Ranges& ranges) : ranges(ranges) {}

  Congruence of(const Affine& sum) {
    Congruence total{0, sum.constant};
    for (const Term& term : sum.terms) {
      Congruence product{0, term.factor};
      for (Value* value : term.product)
        if (value != nullptr) product = product * of(value);
      total = total + product;
    }
    return total;
  }

  Congruence of(Value* value) {
    const Definition& definition = ranges.definition(value);
    if (definition.range.is_single()) return {0, definition.range.low};
    if (--budget < 0) return {};
    if (definition.exact.factor_of(value) == 0) return of(definition.exact);
    if (definition.choice != Definition::Choice::none) {
      Congruence first = of(definition.cases[0]);
      return either(first, of(definition.cases[1]));
    }
    return value->definition != nullptr ? of_result(*value->definition, value->type) : of_argument(value);
  }

 private:
  Congruence of_argument(Value* value) {
    std::optional<Counter> counter = as_counter(value);
    if (!counter) return {};
    const Region& body = *value->argument_of;
    // What the body says of a value holds only in the trips that get that far.
    if (!counter->step.all_values([&](const Value* each) { return !body.defines(*each); })) return {};
    Congruence first = of(counter->first), step = of(counter->step);
    Congruence all = up_to(first, gcd(step.modulus, step.remainder));
    bool fits =
        ranges.at_end(body).proves_within(Affine::of_term(value) + counter->step, Range::of(value->type));
    return fits ? all : up_to(all, period_of(value->type));
  }

  Congruence of_result(const Instruction& source, Type type) {
    if (std::optional<Affine> step = affine_step(source)) return up_to(of(*step), period_of(type));
    if (!source.has_any(pure) || source.operands.empty()) return {};
    Value *a = source.operands.front(), *b = source.operands.back();
    if (source.op == Op::trunc || source.op == Op::zext)
      return up_to(of(a), std::min(period_of(type), period_of(a->type)));
    if (!b->is_constant() || b->is(0)) return {};
    switch (source.op) {
      case Op::srem: return up_to(of(a), b->signed_bits());
      case Op::urem: {
        bool is_as_signed = b->signed_bits() > 0 && ranges.at(source).range(a).low >= 0;
        return up_to(of(a), is_as_signed ? Wide{b->bits} : gcd(b->bits, period_of(type)));
      }
      case Op::and_:
      case Op::or_: {
        Congruence low_bits = up_to(of(a), period_of(type));
        auto bits = static_cast<uint64_t>(low_bits.remainder);
        uint64_t forced = source.op == Op::and_ ? ~b->bits : b->bits;
        int known =
            std::min(std::countr_one(forced | static_cast<uint64_t>(low_bits.modulus - 1)), type.bits());
        return reduced(Wide{1} << known, source.op == Op::and_ ? bits & b->bits : bits | b->bits);
      }
      default: return {};
    }
  }

  Ranges& ranges;
  int budget = max_visited;
};

}  // namespace

std::optional<Wide> Congruence::modulo(Wide divisor) const {
  return modulus % divisor == 0 ? std::optional(reduced(divisor, remainder).remainder) : std::nullopt;
}

Congruence operator+(Congruence a, Congruence b) {
  return reduced(gcd(a.modulus, b.modulus), a.remainder + b.remainder);
}

Congruence operator*(Congruence a, Congruence b) {
  for (Congruence* each : {&a, &b})
    if (std::max(each->modulus, magnitude(each->remainder)) > max_number) *each = up_to(*each, max_number);
  Wide modulus = gcd(a.modulus * b.modulus, gcd(a.modulus * b.remainder, b.modulus * a.remainder));
  Congruence product = reduced(modulus, a.remainder * b.remainder);
  // So that many can be added.
  return magnitude(product.remainder) > max_number ? up_to(product, max_number) : product;
}

Congruence congruence_of(Ranges& ranges, Value* value) { return Congruences(ranges).of(value); }
Congruence congruence_of(Ranges& ranges, const Affine& sum) { return Congruences(ranges).of(sum); }

}  // namespace tic::passes
