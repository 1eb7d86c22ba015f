#include <algorithm>
#include <unordered_map>

#include "ir/rewriter.h"
#include "passes/analysis/conditions.h"
#include "passes/optimize/fold_expression.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int speculation_budget = 10, costly_weight = 5;

bool is_cheap_to_speculate(const Instruction& branch) {
  int cost = 0;
  for (const Region& arm : branch.regions) {
    for (const Instruction* instruction : arm.body) {
      if (!instruction->has_any(pure)) return false;
      if (!instruction->result()->type.is_ref()) cost += instruction->has_any(costly) ? costly_weight : 1;
    }
  }
  return cost <= speculation_budget;
}

bool has_constants_in_range(const Instruction& check) {
  FixedIndices fixed(check);
  return std::ranges::equal(fixed.indices(), fixed.extents(), [](const Value* index, const Value* extent) {
    return index->is_constant() && extent->is_constant() && index->bits < extent->bits;
  });
}

class Folder : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  void visit(Instruction& instruction) override {
    switch (instruction.op) {
      case Op::if_: return fold_if(instruction);
      case Op::loop: return fold_loop(instruction);
      case Op::break_if:
      case Op::check:
        if (instruction.condition()->is(instruction.op == Op::check ? 1 : 0)) {
          changed = true;
          return;
        }
        insert(instruction);
        if (instruction.op == Op::break_if) learn(instruction.condition(), false);
        return;
      case Op::check_fixed:
        if (!has_constants_in_range(instruction)) return insert(instruction);
        changed = true;
        return;
      default:
        if (Value* simpler = fold_expression(*this, instruction)) return replace(instruction, {simpler});
        keep(instruction);
    }
  }

  Value* current(Value* value) override {
    value = Rewriter::current(value);
    Value* decided = facts.empty() ? nullptr : under_facts(value);
    if (decided == nullptr) return value;
    changed = true;
    return current(decided);
  }

  Value* under_facts(Value* value) {
    if (auto fact = facts.find(value); fact != facts.end()) return truth(fact->second);
    const Instruction* choice = value->definition;
    if (choice == nullptr || (choice->op != Op::select && choice->op != Op::if_)) return nullptr;
    auto fact = facts.find(choice->condition());
    if (fact == facts.end()) return nullptr;
    if (choice->op == Op::select) return fact->second ? choice->if_true() : choice->if_false();
    const Region& arm = Branch(*choice).arm(fact->second);
    Value* yielded =
        Rewriter::current(arm.yields[std::ranges::find(choice->results, value) - choice->results.begin()]);
    return arm.defines(*yielded) ? nullptr : yielded;
  }

  void learn(const Value* condition, bool holds) {
    if (condition->is_constant() || !facts.emplace(condition, holds).second) return;
    learnt.push_back(condition);
    if (const Value* opposite = negated(condition))
      learn(opposite, !holds);
    else if (const Instruction* both = condition->made_by(holds ? Op::and_ : Op::or_))
      for (const Value* operand : both->operands) learn(operand, holds);
  }

  void forget_since(size_t mark) {
    for (; learnt.size() > mark; learnt.pop_back()) facts.erase(learnt.back());
  }

  void fold_if(Instruction& branch) {
    Value* condition = branch.condition();
    if (condition->is_constant()) return replace(branch, splice(Branch(branch).arm(!condition->is(0))));
    for (bool holds : {true, false}) {
      size_t mark = learnt.size();
      learn(condition, holds);
      rewrite(Branch(branch).arm(holds));
      forget_since(mark);
    }
    location = branch.location;
    bool speculate = is_cheap_to_speculate(branch);
    if (speculate) {
      for (Region& arm : branch.regions)
        for (Instruction* instruction : std::exchange(arm.body, {})) insert(*instruction);
      changed = true;
    } else {
      insert(branch);
    }
    select_outside_values(branch, speculate);
  }

  // A result needs no branch when both arms yield values from outside them.
  void select_outside_values(Instruction& branch, bool all) {
    Region &then = Branch(branch).then(), &otherwise = Branch(branch).otherwise();
    size_t kept = 0;
    for (size_t k = 0; k < branch.results.size(); ++k) {
      Value *yes = Rewriter::current(then.yields[k]), *no = Rewriter::current(otherwise.yields[k]);
      bool has_lanes = yes->type.is_vector() && yes != no;
      if (all || (!has_lanes && !then.defines(*yes) && !otherwise.defines(*no))) {
        replace(branch.results[k], choose(branch.condition(), yes, no));
        continue;
      }
      branch.results[kept] = branch.results[k];
      then.yields[kept] = yes;
      otherwise.yields[kept++] = no;
    }
    for (Values* values : {&branch.results, &then.yields, &otherwise.yields}) values->resize(kept);
  }

  Value* choose(Value* condition, Value* yes, Value* no) {
    if (yes == no) return yes;
    if (yes->type.is_vector())
      condition = make(Op::broadcast, boolean.with_lanes(yes->type.lanes), {condition});
    Value* chosen = select(condition, yes, no);
    Value* simpler = fold_expression(*this, *chosen->definition);
    return simpler != nullptr ? simpler : chosen;
  }

  void fold_loop(Instruction& loop) {
    Region& body = loop.body();
    Values& initial = Loop(loop).initial();
    size_t mark = learnt.size();
    rewrite(body);
    forget_since(mark);
    std::vector<Instruction*> exits = exits_of(loop);
    if (!exits.empty() && exits[0]->condition()->is(1)) {
      for (size_t k = 0; k < initial.size(); ++k) replace(body.arguments[k], initial[k]);
      for (Instruction* instruction : body.body) {
        if (instruction == exits[0]) break;
        insert(*instruction);
      }
      return replace(loop, exits[0]->values());
    }
    for (size_t k = initial.size(); k-- > 0;) {
      if (body.yields[k] != body.arguments[k] && body.yields[k] != initial[k]) continue;
      replace(body.arguments[k], initial[k]);
      for (Values* values : {&initial, &body.arguments, &body.yields}) values->erase(values->begin() + k);
    }
    // What follows a loop without exits never runs.
    if (exits.empty())
      for (Value* result : std::exchange(loop.results, {})) replace(result, constant(result->type, 0));
    for (size_t k = loop.results.size(); k-- > 0;) {
      Value* first = Rewriter::current(Exit(*exits[0]).result(k));
      auto gives_first = [&](const Instruction* exit) {
        return Rewriter::current(Exit(*exit).result(k)) == first;
      };
      if (body.defines(*first) || !std::ranges::all_of(exits, gives_first)) continue;
      replace(loop.results[k], first);
      loop.results.erase(loop.results.begin() + k);
      for (Instruction* exit : exits) exit->operands.erase(exit->operands.begin() + k + 1);
    }
    insert(loop);
  }

  std::unordered_map<const Value*, bool> facts;
  std::vector<const Value*> learnt;
};

}  // namespace

bool fold(Function& function) { return Folder(function).run(); }

}  // namespace tic::passes
