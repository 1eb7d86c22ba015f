#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/lower/lower.h"

namespace tic::passes {
using namespace ir;
namespace {

// Of an op that gives one of two floats.
Values choices_of(const Instruction* choice) {
  if (choice == nullptr || choice->results.size() != 1 || !choice->result()->type.is_float()) return {};
  if (choice->op == Op::select) return {choice->if_true(), choice->if_false()};
  return choice->op == Op::fmin || choice->op == Op::fmax ? Values{choice->right(), choice->left()}
                                                          : Values{};
}

// When it gives the first of its choices.
Value* condition_of(Builder& b, const Instruction& choice) {
  if (choice.op == Op::select) return choice.condition();
  return b.apply_ordered(Op::flt, choice.left(), choice.right(), choice.op == Op::fmin);
}

// A choice between a value and a constant bound, to be made again for other values.
class Bounding {
 public:
  Bounding(Builder& builder, const Instruction& outer, Value* bounded, Value* bound)
      : b(builder), outer(outer), bounded(bounded), bound(bound) {}

  bool has_bound(const Value* value) const {
    return std::ranges::count(choices_of(value->definition), bound) != 0;
  }

  Value* apply_to(Value* value) {
    if (value == bound) return bound;
    if (!has_bound(value)) {
      Cloner copy(b);
      copy.bind(bounded, value);
      if (outer.op == Op::select) repeat(copy, outer.condition(), max_test_depth);
      return copy.clone(outer).result();
    }
    const Values choices = choices_of(value->definition);
    Value *condition = condition_of(b, *value->definition), *first = apply_to(choices[0]);
    return b.select(condition, first, apply_to(choices[1]));
  }

 private:
  static constexpr int max_test_depth = 2;  // a comparison, and its negation

  void repeat(Cloner& copy, const Value* test, int depth) {
    const Instruction* source = test->definition;
    if (depth == 0 || !test->type.is_bool() || source == nullptr || !source->has_any(pure)) return;
    for (const Value* operand : source->operands) repeat(copy, operand, depth - 1);
    copy.clone(*source);
  }

  Builder& b;
  const Instruction& outer;
  Value *bounded, *bound;
};

}  // namespace

bool unnest_extremes(Function& function) {
  return expand_each(function, [](Rewriter& b, Instruction& outer) {
    Values choices = choices_of(&outer);
    if (choices.empty() || outer.mode == FloatMode::fast) return false;
    if (choices[0]->is_constant()) std::swap(choices[0], choices[1]);
    Bounding bounding(b, outer, choices[0], choices[1]);
    if (!choices[1]->is_constant() || !bounding.has_bound(choices[0])) return false;
    b.replace(outer, {bounding.apply_to(choices[0])});
    return true;
  });
}

}  // namespace tic::passes
