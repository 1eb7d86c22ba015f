#include "passes/sparse/domains.h"

#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// The outermost branch that picks among a loop's domains. The choice was made before the loop.
Value* domain_choice(const Instruction& loop) {
  for (const Instruction* guard : find_all(loop.body(), Op::visits)) {
    if (!guard->is_parallel() || is_loop_domain(guard)) continue;
    const Instruction* branch = guard->parent->owner;
    while (branch->parent->owner != &loop) branch = branch->parent->owner;
    if (branch->op == Op::if_ && is_invariant(*branch->condition(), loop.body())) return branch->condition();
  }
  return nullptr;
}

// What the guard's result becomes once it has left the branches that choose a field.
const Value* merged_result(const Instruction& guard) {
  const Value* value = guard.result();
  for (const Region* arm = guard.parent; arm->owner != nullptr && arm->owner->op == Op::if_;
       arm = arm->owner->parent) {
    auto yielded = std::ranges::find(arm->yields, value);
    if (yielded == arm->yields.end()) break;
    value = arm->owner->results[yielded - arm->yields.begin()];
  }
  return value;
}

}  // namespace

bool is_loop_domain(const Instruction* guard) {
  const Instruction* owner = guard->parent->owner;
  return guard->op == Op::visits && guard->is_parallel() && owner != nullptr && owner->op == Op::parallel_for;
}

Visit visit_of(const Instruction& guard, const Module& module) {
  Place place = place_of(guard.reference());
  const Field& field = *field_of(place, module);
  return {field.node, field.origin, place.indices};
}

void split_loops_by_domain(Function& kernel) {
  auto split = [](Rewriter& b, Instruction& loop) {
    Value* choice = loop.op == Op::parallel_for ? domain_choice(loop) : nullptr;
    if (choice == nullptr) return false;
    Cloner outside(b);
    Value* condition = recompute(outside, loop.body(), choice);
    auto copy_for = [&](bool holds) {
      Instruction& copy = Cloner(b).clone(loop);
      Value* inner = domain_choice(copy);
      for (Instruction* branch : find_all(copy.body(), Op::if_))
        if (branch->condition() == inner) branch->condition() = b.truth(holds);
      return copy.results;
    };
    b.replace(loop, b.branch(condition, [&] { return copy_for(true); }, [&] { return copy_for(false); }));
    return true;
  };
  while (expand_each(kernel, split)) simplify(kernel);
}

void refuse_growth_while_testing(const Function& kernel) {
  std::vector<Instruction*> branches = find_all(kernel.body, Op::if_);
  for (const Instruction* guard : find_all(kernel.body, Op::visits)) {
    if (is_loop_domain(guard)) continue;
    Visit visit = visit_of(*guard, kernel.module);
    const Value* condition = merged_result(*guard);
    for (const Instruction* branch : branches)
      if (branch->condition() == condition && grown_nodes(Branch(*branch).then(), visit, kernel.module)
                                                  .contains(gate_of(kernel.module, visit.node)))
        throw SourceError(guard->location ? guard->location : kernel.location,
                          "this inner loop may activate cells that it has yet to reach; only a parallel loop "
                          "keeps to the cells that were active at its start" +
                              std::string(kernel.module.options.exact != 0
                                              ? ", and with --exact only one whose order cannot show"
                                              : ""));
  }
}

}  // namespace tic::passes
