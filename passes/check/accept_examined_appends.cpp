#include "ir/rewriter.h"
#include "passes/analysis/handovers.h"
#include "passes/analysis/place.h"
#include "passes/analysis/value_graph.h"
#include "passes/check/check.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// The values that steer the program or reach shared memory. To compute with a value, to keep it in a local or
// to give it to the caller is only to hand it on.
class Examined {
 public:
  explicit Examined(const Function& function) : function(function) {
    walk(function.body, [&](const Instruction& instruction) { note(instruction); });
    for (const Value* value : steering) graph.trace(value, found);
  }

  bool operator()(const Value* value) const { return found.contains(value); }

 private:
  void note(const Instruction& instruction) {
    const Values& operands = instruction.operands;
    for_each_handover(instruction, [&](Value* source, Value* target) { graph.connect(source, target); });
    if (instruction.op == Op::loop) return;
    if (instruction.op == Op::break_if) return steering.push_back(instruction.condition());
    // What a call does shows once it is inlined.
    if (only_computes(instruction) || instruction.op == Op::call) {
      for (const Value* result : instruction.results)
        for (const Value* operand : operands) graph.connect(operand, result);
      return;
    }
    // A root stands for all that lies in it.
    if (instruction.op == Op::load) graph.connect(accessed_place(instruction).root, instruction.result());
    if (instruction.op == Op::store && is_private(accessed_place(instruction))) {
      graph.connect(instruction.value(), accessed_place(instruction).root);
      return note_indices(accessed_place(instruction));
    }
    steering.insert(steering.end(), operands.begin(), operands.end());
  }

  // What a helper's argument names is known once it is inlined.
  bool is_private(const Place& place) const {
    return place.local() != nullptr ||
           (function.kind != FunctionKind::kernel && place.root->argument_of == &function.body);
  }

  void note_indices(const Place& place) {
    for (const Instruction* step : place.steps) steering.push_back(step->index());
  }

  const Function& function;
  ValueGraph graph;
  ValueSet found;
  std::vector<const Value*> steering;
};

}  // namespace

bool accept_examined_appends(Function& function) {
  if (!contains_op(function.body, Op::check_room)) return false;
  bool changed = promote_locals(function);
  Examined is_examined(function);
  bool has_accepted = expand_each(function, [&](Rewriter& rewriter, Instruction& check) {
    if (check.op != Op::check_room || !is_examined(check.result())) return false;
    rewriter.replace(check, {check.index()});
    return true;
  });
  return changed || has_accepted;
}

}  // namespace tic::passes
