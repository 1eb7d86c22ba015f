#include <set>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/induction.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// Mesa's software driver silently ignores conditions nested more than 80 deep. Loops need some of that.
constexpr int max_depth = 32;
constexpr size_t max_idle_trips = 64;

class Flattener : public Rewriter {
 public:
  Flattener(Function& task, bool frees_barriers) : Rewriter(task), frees_barriers(frees_barriers) {
    for (const Instruction* barrier : find_all(task.body, Op::barrier))
      for (const Instruction* around = barrier; around != nullptr; around = around->parent->owner)
        with_barriers.insert(around);
  }

 private:
  void visit(Instruction& instruction) override {
    bool synchronizes = with_barriers.contains(&instruction);
    if (instruction.op == Op::if_ && (depth >= max_depth || (synchronizes && frees_barriers)))
      return dissolve(instruction);
    if (instruction.op == Op::break_if) return insert(instruction);
    if (instruction.op == Op::if_ && synchronizes && predicate != nullptr) return dissolve(instruction);
    if (instruction.op == Op::loop && synchronizes && predicate != nullptr) return run_anyway(instruction);
    Value* condition = std::exchange(predicate, nullptr);
    ++depth;
    if (condition == nullptr || synchronizes || instruction.has_any(pure | storage))
      keep(instruction);
    else
      keep_under(condition, instruction);
    --depth;
    predicate = condition;
  }

  void dissolve(Instruction& branch) {
    Value *outer = predicate, *condition = branch.condition();
    Values yields[2];
    for (int arm : {0, 1}) {
      predicate = arm == 0 ? condition : invert(condition);
      if (outer != nullptr) predicate = Truth(*this, outer) & predicate;
      yields[arm] = splice(branch.regions[arm]);
    }
    predicate = outer;
    for (size_t k = 0; k < branch.results.size(); ++k)
      yields[0][k] = select(condition, yields[0][k], yields[1][k]);
    replace(branch, yields[0]);
  }

  // Its effects keep the predicate. So it needs a way out, unless constants end it.
  void run_anyway(Instruction& loop) {
    if (!count_entries(loop, max_idle_trips)) {
      Values zeros;
      for (const Value* result : loop.results) zeros.push_back(constant(result->type, 0));
      Value* is_skipped = invert(predicate);
      inside(loop.body(), [&] { prepend(*this, [&] { break_if(is_skipped, zeros); }); });
    }
    keep(loop);
  }

  // The instruction's results become the new branch's, so that their uses stay as they are.
  void keep_under(Value* condition, Instruction& instruction) {
    Instruction& guard = emit(Op::if_, {condition});
    guard.results = std::exchange(instruction.results, {});
    for (Value* result : guard.results) {
      result->definition = &guard;
      Branch(guard).then().yields.push_back(function.add_result(instruction, result->type));
      Branch(guard).otherwise().yields.push_back(constant(result->type, 0));
    }
    inside(Branch(guard).then(), [&] { keep(instruction); });
  }

  bool frees_barriers;
  std::set<const Instruction*> with_barriers;
  int depth = 0;
  Value* predicate = nullptr;  // the conditions of the branches dissolved around this point
};

}  // namespace

bool flatten_deep_branches(Function& function) {
  return function.kind == FunctionKind::task && Flattener(function, false).run();
}

bool flatten_around_barriers(Function& function) {
  return function.kind == FunctionKind::task && Flattener(function, true).run();
}

}  // namespace tic::passes
