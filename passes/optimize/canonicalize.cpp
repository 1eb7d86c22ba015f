// All decisions are made before any is carried out, since ranges describe code that stands still.
#include <algorithm>
#include <bit>

#include "ir/rewriter.h"
#include "ir/uses.h"
#include "passes/analysis/congruences.h"
#include "passes/analysis/effects.h"
#include "passes/optimize/clamps.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_merged = 96, max_split_depth = 3;

// Builds what stands in for a value. Empty if the value stays.
using Recipe = std::function<Value*(Builder&)>;

Recipe existing(Value* value) {
  return [=](Builder&) { return value; };
}

Recipe number(Type type, Wide bits) {
  return [=](Builder& b) { return b.constant(type, static_cast<uint64_t>(bits)); };
}

Recipe applied(Op op, const Recipe& left, const Recipe& right) {
  return [=](Builder& b) {
    Value* first = left(b);
    return b.apply(op, first, right(b));
  };
}

Recipe computed(const Affine& form, Type type) {
  return [=](Builder& b) { return build(b, form, type); };
}

Recipe clamped(const Clamp& clamp, Type type) {
  return applied(clamp.op, computed(clamp.moving, type), computed(clamp.limit, type));
}

// An index that equals its first or last value is at most or at least that. A lone value is compared with a
// constant as `x < c` or `c <= x`, which are each other's opposites.
Recipe respell(Facts& facts, Comparison test) {
  const Comparison original = test;
  Type type = test.left->type;
  Affine gap = facts.exact(test.right) - facts.exact(test.left);
  if (test.is_equality()) {
    if (gap.all_values([](const Value* value) { return value->argument_of == nullptr; })) return nullptr;
    if (!facts.proves_at_most(0, gap)) {
      if (!facts.proves_at_most(gap, 0)) return nullptr;
      std::swap(test.left, test.right);
      gap = gap * -1;
    }
    bool is_equal = test.op == Op::eq;
    test.op = Op::slt;
    if (is_equal) {
      test = test.opposite();
      gap = gap * -1;
    }
  }
  if (test.is_unsigned()) return nullptr;
  Value* lone =
      gap.terms.size() == 1 && magnitude(gap.terms[0].factor) == 1 ? gap.terms[0].single() : nullptr;
  if (lone != nullptr && lone->type == type) {
    bool is_upper = gap.terms[0].factor < 0;
    Wide slack = gap.constant - (test.is_strict() ? 1 : 0), limit = is_upper ? slack + 1 : -slack;
    if (Range::of(type).contains({limit, limit})) {
      if (original.op == (is_upper ? Op::slt : Op::sle) &&
          (is_upper ? original.left : original.right) == lone &&
          (is_upper ? original.right : original.left)->is_constant())
        return nullptr;
      return is_upper ? applied(Op::slt, existing(lone), number(type, limit))
                      : applied(Op::sle, number(type, limit), existing(lone));
    }
  }
  return test.op != original.op ? applied(test.op, existing(test.left), existing(test.right)) : nullptr;
}

// What is below a minimum is below both its operands, and likewise above a maximum. A serial loop's counter
// keeps its one bound, and so does an extreme that has other uses.
Recipe split_extreme(Facts& facts, const Comparison& test, const std::vector<int>& uses, int depth = 0) {
  if (test.is_equality() || depth == max_split_depth) return nullptr;
  const Instruction* most = test.left->made_by(test.is_unsigned() ? Op::umax : Op::smax);
  const Instruction* least = test.right->made_by(test.is_unsigned() ? Op::umin : Op::smin);
  auto is_not_carried = [](const Value* value) {
    return value->argument_of == nullptr || value->argument_of->owner == nullptr ||
           value->argument_of->owner->op != Op::loop;
  };
  if ((most == nullptr && least == nullptr) || uses[(most != nullptr ? test.left : test.right)->id] != 1 ||
      !affine_of(most != nullptr ? test.right : test.left).all_values(is_not_carried))
    return nullptr;
  auto with = [&](Value* operand) {
    Comparison part = test;
    (most != nullptr ? part.left : part.right) = operand;
    Recipe recipe = split_extreme(facts, part, uses, depth + 1);
    if (!recipe) recipe = respell(facts, part);
    return recipe ? recipe : applied(part.op, existing(part.left), existing(part.right));
  };
  const Instruction& extreme = most != nullptr ? *most : *least;
  return applied(Op::and_, with(extreme.left()), with(extreme.right()));
}

// The opposite test splits too, where the extreme is on the other side.
Recipe respell_whole(Facts& facts, const Comparison& test, const std::vector<int>& uses) {
  if (Recipe both = split_extreme(facts, test, uses)) return both;
  if (Recipe neither = split_extreme(facts, test.opposite(), uses))
    return applied(Op::xor_, neither, number(boolean, 1));
  return respell(facts, test);
}

// Makes one computation of a branch's two arms, where they differ only in indices that come to clamps.
class ArmMerger {
 public:
  ArmMerger(Ranges& ranges, const Instruction& branch, std::function<bool(const Instruction&)> can_repeat)
      : ranges(ranges), branch(branch), can_repeat(std::move(can_repeat)) {}

  std::vector<Recipe> merge_results() {
    auto only_reads = [](const Instruction* each) { return each->has_any(pure) || each->op == Op::load; };
    for (const Region& arm : branch.regions)
      if (!std::ranges::all_of(arm.body, only_reads)) return {};
    std::vector<Recipe> recipes;
    for (size_t k = 0; k < branch.results.size(); ++k)
      if (!recipes.emplace_back(merge(Branch(branch).then().yields[k], Branch(branch).otherwise().yields[k])))
        return {};
    return has_clamp ? recipes : std::vector<Recipe>();
  }

 private:
  bool is_outside(const Value* value) const {
    return std::ranges::none_of(branch.regions, [&](const Region& arm) { return arm.defines(*value); });
  }

  Recipe merge(Value* yes, Value* no) {
    if (yes == no) return existing(yes);
    const Instruction *a = yes->definition, *b = no->definition;
    if (a == nullptr || b == nullptr || --budget < 0 || a->op != b->op || a->mode != b->mode ||
        a->immediates != b->immediates || yes->type != no->type || a->operands.size() != b->operands.size())
      return nullptr;
    for (const Value* each : {yes, no})
      if (!a->has_any(pure) && (a->op != Op::load || (is_outside(each) && !can_repeat(*each->definition))))
        return nullptr;
    std::vector<Recipe> parts;
    for (size_t k = 0; k < a->operands.size(); ++k) {
      Value *x = a->operands[k], *y = b->operands[k];
      if (x->type != y->type) return nullptr;
      Recipe clamp = a->op == Op::element && !x->type.is_ref() && x != y ? merge_indices(x, y) : nullptr;
      if (!parts.emplace_back(clamp ? clamp : merge(x, y))) return nullptr;
    }
    return [=](Builder& builder) {
      Values operands;
      for (const Recipe& part : parts) operands.push_back(part(builder));
      builder.mode = a->mode;
      return builder.make(a->op, yes->type, operands, a->immediates);
    };
  }

  Recipe merge_indices(Value* yes, Value* no) {
    Facts& facts = ranges.at(branch);
    Affine a = facts.exact(yes), b = facts.exact(no);
    auto is_available = [&](const Value* value) { return is_outside(value); };
    if (a == b || !a.all_values(is_available) || !b.all_values(is_available)) return nullptr;
    std::optional<Clamp> clamp = as_clamp(facts, branch.condition(), a, b, yes->type);
    has_clamp |= clamp.has_value();
    return clamp ? clamped(*clamp, yes->type) : nullptr;
  }

  Ranges& ranges;
  const Instruction& branch;
  std::function<bool(const Instruction&)> can_repeat;
  int budget = max_merged;
  bool has_clamp = false;
};

class Planner {
 public:
  explicit Planner(const Function& function) : uses(count_uses(function)) {}

  // One for each result, or none.
  std::vector<Recipe> recipes_for(const Instruction& instruction) {
    if (instruction.op == Op::if_ && as_comparison(instruction.condition())) {
      auto can_repeat = [&](const Instruction& load) { return is_unchanged(load, instruction); };
      return ArmMerger(ranges, instruction, can_repeat).merge_results();
    }
    Recipe recipe = instruction.has_any(pure) ? recipe_for(instruction) : nullptr;
    return recipe ? std::vector{recipe} : std::vector<Recipe>();
  }

 private:
  bool is_unchanged(const Instruction& load, const Instruction& branch) {
    const Instruction* loop = branch.enclosing(Op::parallel_for);
    if (loop == nullptr || !loop->body().contains(load)) return false;
    if (!written.contains(loop)) written[loop] = Effects::writes_of(*loop);
    return !written[loop].may_change(accessed_place(load));
  }

  Recipe recipe_for(const Instruction& instruction) {
    Value* result = instruction.result();
    if (std::optional<Comparison> test = instruction.op != Op::xor_ ? as_comparison(result) : std::nullopt) {
      Facts& facts = ranges.at(instruction);
      std::optional<bool> truth = facts.decide(*test);
      return truth ? number(boolean, *truth ? 1 : 0) : respell_whole(facts, *test, uses);
    }
    if (instruction.op == Op::in_range) {
      bool holds =
          ranges.at(instruction).decide({Op::ult, instruction.left(), instruction.right()}).value_or(false);
      return holds ? number(boolean, 1) : nullptr;
    }
    if (!result->type.is_integer() || result->type.is_vector()) return nullptr;
    switch (instruction.op) {
      case Op::smin:
      case Op::smax:
      case Op::umin:
      case Op::umax: return settle_extreme(instruction);
      case Op::select: return clamp_for_select(instruction);
      case Op::add:
      case Op::sub: return clamp_for_sum(instruction);
      case Op::ashr:
      case Op::lshr: {
        const Range range = ranges.definition(result).range;
        return range.is_single() ? number(result->type, range.low) : nullptr;
      }
      case Op::and_:
      case Op::sdiv:
      case Op::srem:
      case Op::urem: return settle_division(instruction);
      default: return nullptr;
    }
  }

  Recipe settle_extreme(const Instruction& extreme) {
    Value *a = extreme.left(), *b = extreme.right();
    Op at_most = extreme.has_any(is_signed) ? Op::sle : Op::ule;
    for (Comparison order : {Comparison{at_most, a, b}, Comparison{at_most, b, a}})
      if (ranges.at(extreme).decide(order).value_or(false))
        return existing(extreme.op == Op::smin || extreme.op == Op::umin ? order.left : order.right);
    return nullptr;
  }

  // As in `(i + n - 1) % n`, away from the border.
  Recipe drop_whole_turns(const Instruction& remainder) {
    Value* by = remainder.right();
    bool is_mask = remainder.op == Op::and_;
    if (remainder.op == Op::sdiv || (is_mask && !(by->is_constant() && std::has_single_bit(by->bits + 1))))
      return nullptr;
    Facts& facts = ranges.at(remainder);
    const Affine turn = facts.exact(by) + (is_mask ? 1 : 0);
    for (int turns : {0, 1}) {
      const Affine left = facts.exact(remainder.left()) - turn * turns;
      if (!facts.proves_at_most(0, left) || !facts.proves_at_most(left, turn - 1)) continue;
      return turns == 0 ? existing(remainder.left())
                        : applied(Op::sub, existing(remainder.left()),
                                  is_mask ? number(by->type, turn.constant) : existing(by));
    }
    return nullptr;
  }

  // Or a mask, which is a remainder too.
  Recipe settle_division(const Instruction& division) {
    Value *result = division.result(), *a = division.left(), *by = division.right();
    if (Recipe recipe = drop_whole_turns(division)) return recipe;
    if (!by->is_constant() || by->signed_bits() <= 0) return nullptr;
    Facts& facts = ranges.at(division);
    if (facts.exact(result) == facts.exact(a)) return existing(a);
    Range range = ranges.definition(result).range;
    Congruence known = congruence_of(ranges, result);
    if (known.modulus == 0) return number(result->type, known.remainder);
    if (Wide first = range.low + (known + Congruence{0, -range.low}).remainder;
        first + known.modulus > range.high)
      return number(result->type, first);
    if (!division.has_any(is_signed) || !facts.proves_at_most(0, facts.exact(a))) return nullptr;
    return applied(division.op == Op::sdiv ? Op::udiv : Op::urem, existing(a), existing(by));
  }

  Recipe clamp_for_select(const Instruction& choice) {
    Value *condition = choice.condition(), *yes = choice.if_true(), *no = choice.if_false();
    if (!as_comparison(condition)) return nullptr;
    Facts& facts = ranges.at(choice);
    if (std::optional<bool> truth = facts.decide(condition)) return existing(*truth ? yes : no);
    std::optional<Clamp> clamp = as_clamp(facts, condition, facts.exact(yes), facts.exact(no), yes->type);
    if (!clamp) return nullptr;
    auto recipe_of = [&](const Affine& form) {
      for (Value* arm : {yes, no})
        if (facts.exact(arm) == form) return existing(arm);
      return computed(form, yes->type);
    };
    return applied(clamp->op, recipe_of(clamp->moving), recipe_of(clamp->limit));
  }

  // As in `i - (i > 0)` and `i + (i < last ? 1 : 0)`.
  Recipe clamp_for_sum(const Instruction& sum) {
    for (auto [start, step] : {std::pair(sum.left(), sum.right()), std::pair(sum.right(), sum.left())}) {
      const Instruction* choice = step->definition;
      if (choice == nullptr || (choice->op != Op::zext && choice->op != Op::select) ||
          (sum.op == Op::sub && step != sum.right()))
        continue;
      Facts& facts = ranges.at(sum);
      const Definition& known = ranges.definition(step);
      const auto& [yes, no] = known.cases;
      if (known.condition == nullptr || !yes.is_constant() || !no.is_constant()) continue;
      int sign = sum.op == Op::sub ? -1 : 1;
      Affine base = facts.exact(start);
      if (auto clamp = as_clamp(facts, known.condition, base + yes * sign, base + no * sign, step->type))
        return clamped(*clamp, step->type);
    }
    return nullptr;
  }

  std::vector<int> uses;
  Ranges ranges;
  std::unordered_map<const Instruction*, Effects> written;
};

}  // namespace

bool canonicalize(Function& function) {
  Planner planner(function);
  std::unordered_map<const Instruction*, std::vector<Recipe>> plan;
  walk(function.body, [&](const Instruction& instruction) {
    if (std::vector<Recipe> recipes = planner.recipes_for(instruction); !recipes.empty())
      plan[&instruction] = std::move(recipes);
  });
  return !plan.empty() && expand_each(function, [&](Rewriter& rewriter, const Instruction& instruction) {
    auto found = plan.find(&instruction);
    if (found == plan.end()) return false;
    Values results;
    for (const Recipe& recipe : found->second) results.push_back(recipe(rewriter));
    rewriter.replace(instruction, results);
    return true;
  });
}

}  // namespace tic::passes
