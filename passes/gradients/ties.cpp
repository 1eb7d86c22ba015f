#include <algorithm>

#include "ir/rewriter.h"
#include "passes/gradients/normalize.h"
#include "passes/gradients/rules.h"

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
  Value *zero = b.constant(best->type, 0), *one = b.real(f32, 1), *sum = zero, *count = b.real(f32, 0);
  for (Value* rival : rivals) {
    Value* wins = b.apply(Op::feq, rival, best);
    sum = b.apply(Op::fadd, sum, b.select(wins, rival, zero));
    count = b.apply(Op::fadd, count, b.select(wins, one, b.real(f32, 0)));
  }
  return b.apply(Op::fdiv, sum, convert_float(b, b.apply(Op::fmax, count, one), best->type));
}

// `fold` has turned those with `<` into minima and maxima.
std::optional<Op> extreme_chosen_by(const Instruction& select) {
  const Instruction* comparison = select.operands[0]->made_by(Op::fle);
  if (comparison == nullptr) return std::nullopt;
  Values arms = tail(select.operands, 1);
  if (arms == comparison->operands) return Op::fmin;
  std::ranges::reverse(arms);
  return arms == comparison->operands ? std::optional(Op::fmax) : std::nullopt;
}

}  // namespace

void share_ties(Function& kernel) {
  std::map<const Instruction*, Values> chains;
  walk(kernel.body, [&](const Instruction& each) {
    bool is_extreme = each.op == Op::fmin || each.op == Op::fmax;
    if (!is_extreme || each.enclosing(Op::differentiate) == nullptr) return;
    if (Values rivals = rivals_in(each); !std::ranges::is_permutation(rivals, each.operands))
      chains.emplace(&each, std::move(rivals));
  });
  expand_each(kernel, [&](Rewriter& b, const Instruction& each) {
    auto chain = chains.find(&each);
    std::optional<Op> extreme = each.op == Op::select ? extreme_chosen_by(each) : std::nullopt;
    if (chain == chains.end() && (!extreme || each.enclosing(Op::differentiate) == nullptr)) return false;
    Value* value = b.make(each.op, each.result()->type, each.operands);
    Value* guide = extreme ? b.apply(*extreme, each.operands[1], each.operands[2])
                           : mean_of_winners(b, chain->second, value);
    b.replace(each, {b.apply(Op::derive, value, guide)});
    return true;
  });
}

}  // namespace tic::passes
