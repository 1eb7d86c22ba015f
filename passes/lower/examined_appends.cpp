#include "ir/rewriter.h"
#include "passes/analysis/handovers.h"
#include "passes/analysis/place.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// The values that steer the program or reach shared memory. To compute with a value, to keep it in a local or
// to give it to the caller is only to hand it on.
class Examined {
 public:
  explicit Examined(const Function& function) : function(function), found(function.value_count()) {
    walk(function.body, [&](const Instruction& instruction) { note(instruction); });
    while (!pending.empty()) {
      const Value* value = pending.back();
      pending.pop_back();
      if (found[value->id]) continue;
      found[value->id] = true;
      for (auto [edge, end] = sources.equal_range(value); edge != end; ++edge)
        pending.push_back(edge->second);
    }
  }

  bool operator()(const Value* value) const { return found[value->id]; }

 private:
  void note(const Instruction& instruction) {
    const Values& operands = instruction.operands;
    for_each_handover(instruction, [&](Value* source, Value* target) { sources.emplace(target, source); });
    if (instruction.op == Op::loop) return;
    if (instruction.op == Op::break_if) return pending.push_back(operands[0]);
    if (instruction.has_any(pure)) {
      for (const Value* operand : operands) sources.emplace(instruction.result(), operand);
      return;
    }
    // A root stands for all that lies in it.
    if (instruction.op == Op::load) sources.emplace(instruction.result(), accessed_place(instruction).root);
    if (instruction.op == Op::store && is_private(accessed_place(instruction))) {
      sources.emplace(accessed_place(instruction).root, operands[1]);
      return note_indices(accessed_place(instruction));
    }
    pending.insert(pending.end(), operands.begin(), operands.end());
  }

  // What a helper's argument names is known once it is inlined.
  bool is_private(const Place& place) const {
    return place.local() != nullptr ||
           (function.kind != FunctionKind::kernel && place.root->argument_of == &function.body);
  }

  void note_indices(const Place& place) {
    for (const Instruction* step : place.steps) pending.push_back(step->operands[1]);
  }

  const Function& function;
  std::vector<bool> found;
  std::multimap<const Value*, const Value*> sources;
  std::vector<const Value*> pending;
};

}  // namespace

bool accept_examined_appends(Function& function) {
  if (!contains_op(function.body, Op::check_room)) return false;
  bool changed = promote_locals(function);
  Examined is_examined(function);
  bool has_accepted = expand_each(function, [&](Rewriter& rewriter, Instruction& check) {
    if (check.op != Op::check_room || !is_examined(check.result())) return false;
    rewriter.replace(check, {check.operands[1]});
    return true;
  });
  return changed || has_accepted;
}

}  // namespace tic::passes
