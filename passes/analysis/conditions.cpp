#include "passes/analysis/conditions.h"

#include <algorithm>

#include "ir/views.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_visited = 32;

void collect(const Value* condition, bool truth, std::vector<Comparison>& found, int& budget) {
  const Instruction* test = condition->definition;
  if (test == nullptr || --budget < 0) return;
  if (const Value* opposite = negated(condition)) return collect(opposite, !truth, found, budget);
  if (std::optional<Comparison> comparison = as_comparison(condition))
    return found.push_back(truth ? *comparison : comparison->opposite());
  if (test->op == (truth ? Op::and_ : Op::or_))
    for (const Value* operand : test->operands) collect(operand, truth, found, budget);
  if (test->op != Op::if_) return;
  // The second operand of `&&` or `||` may be in a branch. An arm that yields the opposite did not run.
  auto position = std::ranges::find(test->results, condition) - test->results.begin();
  for (bool is_taken : {true, false}) {
    if (!Branch(*test).arm(!is_taken).yields[position]->is(truth ? 0 : 1)) continue;
    collect(test->condition(), is_taken, found, budget);
    return collect(Branch(*test).arm(is_taken).yields[position], truth, found, budget);
  }
}

}  // namespace

Comparison Comparison::opposite() const {
  if (is_equality()) return {op == Op::eq ? Op::ne : Op::eq, left, right};
  if (is_unsigned()) return {is_strict() ? Op::ule : Op::ult, right, left};
  return {is_strict() ? Op::sle : Op::slt, right, left};
}

std::optional<Comparison> as_comparison(const Value* condition) {
  const Value* opposite = negated(condition);
  const Instruction* test = (opposite != nullptr ? opposite : condition)->definition;
  if (test == nullptr || !test->has_any(compares)) return std::nullopt;
  Comparison comparison{test->op, test->left(), test->right()};
  if (!comparison.left->type.is_integer() || comparison.left->type.is_vector()) return std::nullopt;
  return opposite != nullptr ? comparison.opposite() : comparison;
}

std::vector<Comparison> comparisons_given(const Value* condition, bool truth) {
  std::vector<Comparison> found;
  int budget = max_visited;
  collect(condition, truth, found, budget);
  return found;
}

Value* negated(const Value* value) {
  const Instruction* flip = value->made_by(Op::xor_);
  return flip != nullptr && value->type.is_bool() && flip->right()->is(1) ? flip->left() : nullptr;
}

}  // namespace tic::passes
