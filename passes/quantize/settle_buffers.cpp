#include "passes/quantize/settle_buffers.h"

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/optimize/optimize.h"
#include "passes/quantize/own_words.h"

namespace tic::passes {
using namespace ir;
namespace {

using Accesses = std::vector<const Instruction*>;

// The innermost condition around the access that all iterations share.
Value* shared_condition(const Instruction& access, const Instruction& loop) {
  for (const Instruction* around = access.parent->owner; around != &loop; around = around->parent->owner)
    if (around->op == Op::if_ && !around->condition()->is_constant() &&
        is_invariant(*around->condition(), loop.body()))
      return around->condition();
  return nullptr;
}

Accesses coded_accesses(const Instruction& loop, const CodedFields& coded, const Module& module) {
  Accesses found;
  walk(loop.body(), [&](const Instruction& each) {
    if (coded_field(each, coded, module) != nullptr) found.push_back(&each);
  });
  return found;
}

bool chooses_buffers(const Instruction& loop, const CodedFields& coded, const Module& module) {
  if (!strip_for(loop, coded, module)) return false;
  std::set<const Field*> chosen;
  for (const Instruction* access : coded_accesses(loop, coded, module))
    if (access->has_any(writes) && shared_condition(*access, loop) != nullptr)
      chosen.insert(coded_field(*access, coded, module));
  return chosen.size() > 1;
}

Value* next_choice(const Instruction& loop, const CodedFields& coded, const Module& module) {
  for (const Instruction* access : coded_accesses(loop, coded, module))
    if (Value* condition = shared_condition(*access, loop)) return condition;
  return nullptr;
}

bool follows_from(const Value* value, const Value* known, int depth = 6) {
  if (value == known) return true;
  const Instruction* source = value->definition;
  return depth > 0 && source != nullptr && source->has_any(pure) &&
         std::ranges::any_of(source->operands,
                             [&](const Value* each) { return follows_from(each, known, depth - 1); });
}

// What follows from `known` before the loop, such as its bounds, is computed again too.
Instruction& copy_knowing(Builder& b, Instruction& loop, const Value* known, Value* constant) {
  Cloner copy(b, [&](Value* outer) {
    return follows_from(outer, known) ? copy.clone(*outer->definition).result() : outer;
  });
  copy.bind(known, constant);
  copy(loop.operands);
  walk_uses(loop.body(), [&](Value*& use) {
    if (!loop.body().defines(*use)) copy(use);
  });
  return copy.clone(loop);
}

// Gives the two copies that stand in for the loop.
std::array<const Instruction*, 2> branch_before(Builder& b, Instruction& loop, Value* condition) {
  Cloner before(b);
  Value* choice = recompute(before, loop.body(), condition);
  walk_uses(loop.body(), [&](Value*& use) { use = before.is_bound(use) ? before(use) : use; });
  // To know the number rules out the other buffers at once.
  const Instruction* test = choice->made_by(Op::eq);
  const bool names_number = test != nullptr && test->right()->is_constant() && !test->left()->is_constant();
  std::array<const Instruction*, 2> copies{};
  b.branch(
      choice,
      [&] {
        copies[0] = names_number ? &copy_knowing(b, loop, test->left(), test->right())
                                 : &copy_knowing(b, loop, choice, b.truth(true));
        return Values{};
      },
      [&] {
        copies[1] = &copy_knowing(b, loop, choice, b.truth(false));
        return Values{};
      });
  return copies;
}

}  // namespace

void settle_buffers(Function& kernel, const CodedFields& coded) {
  std::set<const Instruction*> unsettled;
  for (const Instruction* loop : find_all(kernel.body, Op::parallel_for))
    if (chooses_buffers(*loop, coded, kernel.module)) unsettled.insert(loop);
  // Enough for two buffers that are read and two that are written.
  constexpr int max_rounds = 4;
  for (int round = 0; round < max_rounds && !unsettled.empty(); ++round) {
    const std::set<const Instruction*> loops = std::exchange(unsettled, {});
    expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
      Value* choice = loops.contains(&loop) ? next_choice(loop, coded, kernel.module) : nullptr;
      if (choice != nullptr)
        for (const Instruction* copy : branch_before(b, loop, choice)) unsettled.insert(copy);
      return choice != nullptr;
    });
    simplify(kernel);
  }
}

}  // namespace tic::passes
