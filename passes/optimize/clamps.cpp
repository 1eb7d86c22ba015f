#include "passes/optimize/clamps.h"

namespace tic::passes {
using namespace ir;
namespace {

// The form, and others that equal it where the test has only one way to come out so: in `i == 0 ? i : i - 1`,
// the first `i` is also 0.
std::vector<Affine> spellings(Facts& there, const Comparison& test, const Affine& form) {
  std::vector<Affine> found{form};
  Affine gap = there.exact(test.left) - there.exact(test.right);
  if (gap.all_values([&](const Value* value) { return form.factor_of(value) == 0; })) return found;
  Range range = there.range(gap);
  if (!range.is_single()) return found;
  for (const Term& term : gap.terms) {
    Wide factor = term.single() != nullptr ? form.factor_of(term.single()) : 0;
    if (magnitude(term.factor) == 1 && magnitude(factor) == 1)
      found.push_back(form - (gap - range.low) * (factor * term.factor));
  }
  return found;
}

}  // namespace

std::optional<Clamp> as_clamp(Facts& facts, const Value* condition, const Affine& yes, const Affine& no,
                              Type type) {
  std::optional<Comparison> test = as_comparison(condition);
  if (!test || (yes.is_constant() && no.is_constant())) return std::nullopt;
  Facts &if_true = facts.assuming(condition, true), &if_false = facts.assuming(condition, false);
  auto can_build = [&](const Affine& form) {
    return form.all_values([&](const Value* value) { return value->type == type; }) &&
           facts.proves_within(form, Range::of(type));
  };
  std::vector<Affine> others = spellings(if_false, *test, no);
  for (const Affine& a : spellings(if_true, *test, yes)) {
    for (const Affine& b : others) {
      bool is_least = if_true.proves_at_most(a, b) && if_false.proves_at_most(b, a);
      if (!is_least && !(if_true.proves_at_most(b, a) && if_false.proves_at_most(a, b))) continue;
      if (!can_build(a) || !can_build(b)) continue;
      Op op = is_least ? Op::smin : Op::smax;
      return a.is_constant() ? Clamp{op, b, a} : Clamp{op, a, b};
    }
  }
  return std::nullopt;
}

}  // namespace tic::passes
