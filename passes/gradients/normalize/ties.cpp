#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gradients/normalize/normalize.h"
#include "passes/gradients/rules.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// A longer chain is shared in pieces of this length.
constexpr size_t most_rivals = 32;

// The distinct values that a tree of minima, or one of maxima, chooses from.
Values rivals_in(const Instruction& extreme) {
  Values rivals, pending = extreme.operands;
  for (size_t opened = 1; !pending.empty();) {
    Value* value = pending.back();
    pending.pop_back();
    const Instruction* inner = value->made_by(extreme.op);
    if (inner != nullptr && inner->enclosing(Op::differentiate) != nullptr && ++opened < most_rivals)
      pending.insert(pending.end(), inner->operands.begin(), inner->operands.end());
    else if (std::ranges::count(rivals, value) == 0)
      rivals.push_back(value);
  }
  return rivals;
}

Value* mean_of_winners(Builder& b, const Values& rivals, Value* best) {
  Real sum(b, b.constant(best->type, 0)), count(b, b.real(f32, 0));
  const Real zero = sum;
  const Real one(b, b.real(f32, 1));
  for (Value* rival : rivals) {
    Truth wins = Real(b, rival) == best;
    sum = sum + select(wins, rival, zero);
    count = count + select(wins, one, 0);
  }
  return sum / convert_float(b, max(count, one), best->type);
}

// `fold` has turned those with `<` into minima and maxima.
std::optional<Op> extreme_chosen_by(const Instruction& choice) {
  const Instruction* comparison = choice.condition()->made_by(Op::fle);
  if (comparison == nullptr) return std::nullopt;
  Values arms{choice.if_true(), choice.if_false()};
  if (arms == comparison->operands) return Op::fmin;
  std::ranges::reverse(arms);
  return arms == comparison->operands ? std::optional(Op::fmax) : std::nullopt;
}

// Two values that meet at a kink.
using Pair = std::pair<Value*, Value*>;

// The same question of which is less, without a difference or a negation.
Pair simplest(Value* left, Value* right) {
  if (left->is(0) && !right->is(0)) {
    Pair reversed = simplest(right, left);
    return {reversed.second, reversed.first};
  }
  if (!right->is(0)) return {left, right};
  if (const Instruction* negation = left->made_by(Op::fneg)) return simplest(right, negation->operand());
  const Instruction* difference = left->made_by(Op::fsub);
  return difference != nullptr ? simplest(difference->left(), difference->right()) : Pair{left, right};
}

// At a tie, a branch has the derivative of one side. A kink on the same comparison must take that side too,
// or `max(x, 0) + (x > 0 ? 0 : x)` would not have the slope of x.
class Sides {
 public:
  Sides(const Region& region, const Activity& activity) {
    walk(region, [&](const Instruction& each) {
      bool is_branch = each.op == Op::if_ || (each.op == Op::select && !extreme_chosen_by(each));
      if (is_branch && activity.has_work(each)) note(*each.condition());
    });
  }

  // Whether the branches take `left` to be the lesser when the two are equal.
  std::optional<bool> is_less(Value* left, Value* right) const {
    auto found = sides.find(simplest(left, right));
    return found != sides.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  void note(const Value& condition) {
    const Instruction* test = condition.definition;
    if (test == nullptr || !condition.type.is_bool() || !seen.insert(&condition).second) return;
    if (test->op == Op::flt || test->op == Op::fle) {
      auto [left, right] = simplest(test->left(), test->right());
      sides.emplace(Pair{left, right}, test->op == Op::fle);
      sides.emplace(Pair{right, left}, test->op == Op::flt);
    } else if (test->has_any(pure)) {
      for (const Value* operand : test->operands) note(*operand);
    }
  }

  std::map<Pair, bool> sides;
  ValueSet seen;
};

// `fmin`, `fmax` or `fabs`, if the instruction is one of them in any spelling.
std::optional<Op> kink_of(const Instruction& each) {
  if (each.op == Op::select) return extreme_chosen_by(each);
  bool is_kink = each.op == Op::fmin || each.op == Op::fmax || each.op == Op::fabs;
  return is_kink ? std::optional(each.op) : std::nullopt;
}

Pair meeting_at(const Instruction& kink, Function& kernel) {
  if (kink.op == Op::fabs) return {kink.operand(), kernel.constant(kink.operand()->type, 0)};
  return kink.op == Op::select ? Pair{kink.if_true(), kink.if_false()} : Pair{kink.left(), kink.right()};
}

Value* one_sided(Builder& b, const Instruction& kink, bool is_less_at_tie) {
  Pair meeting = meeting_at(kink, b.function);
  Real left(b, meeting.first), right(b, meeting.second);
  Truth is_less = is_less_at_tie ? left <= right : left < right;
  if (kink.op == Op::fabs) return select(is_less, -left, left);
  return kink_of(kink) == Op::fmin ? select(is_less, left, right) : select(is_less, right, left);
}

}  // namespace

void share_ties(Function& kernel, const std::function<Activity(const Instruction& root)>& activity_of) {
  std::map<const Instruction*, Values> chains;
  std::map<const Instruction*, bool> decided;
  for (const Instruction* root : find_all(kernel.body, Op::differentiate)) {
    if (!has_derivatives(*root)) continue;
    Sides sides(root->body(), activity_of(*root));
    walk(root->body(), [&](const Instruction& each) {
      if (!kink_of(each)) return;
      auto [left, right] = meeting_at(each, kernel);
      if (std::optional<bool> side = sides.is_less(left, right)) {
        decided.emplace(&each, *side);
      } else if (each.op == Op::fmin || each.op == Op::fmax) {
        if (Values rivals = rivals_in(each); !std::ranges::is_permutation(rivals, each.operands))
          chains.emplace(&each, std::move(rivals));
      }
    });
  }
  expand_each(kernel, [&](Rewriter& b, const Instruction& each) {
    bool is_spelled_out =
        each.op == Op::select && kink_of(each) && each.enclosing(Op::differentiate) != nullptr;
    if (!is_spelled_out && !chains.contains(&each) && !decided.contains(&each)) return false;
    Value* value = b.make(each.op, each.result()->type, each.operands);
    Value* guide = decided.contains(&each) ? one_sided(b, each, decided.at(&each))
                   : is_spelled_out        ? b.apply(*kink_of(each), each.if_true(), each.if_false())
                                           : mean_of_winners(b, chains.at(&each), value);
    b.replace(each, {derived(b, value, guide)});
    return true;
  });
}

}  // namespace tic::passes
