#include <algorithm>

#include "ir/rewriter.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

void mark_examined(const Value* value, std::vector<bool>& examined) {
  if (examined[value->id]) return;
  examined[value->id] = true;
  const Instruction* branch = value->made_by(Op::if_);
  if (branch == nullptr) return;
  auto position = std::ranges::find(branch->results, value) - branch->results.begin();
  for (const Region& arm : branch->regions) mark_examined(arm.yields[position], examined);
}

}  // namespace

bool accept_examined_appends(Function& function) {
  if (!contains_op(function.body, Op::check_room)) return false;
  bool changed = promote_locals(function);
  // To return a value is only to hand it on. The caller may still drop it.
  std::vector<bool> examined(function.value_count());
  walk(function.body, [&](const Instruction& instruction) {
    for (const Value* operand : instruction.operands) mark_examined(operand, examined);
    if (instruction.op != Op::loop) return;
    for (const Value* carried : instruction.regions[0].yields) mark_examined(carried, examined);
  });
  bool has_accepted = expand_each(function, [&](Rewriter& rewriter, Instruction& check) {
    if (check.op != Op::check_room || !examined[check.result()->id]) return false;
    rewriter.replace(check, {check.operands[1]});
    return true;
  });
  return changed || has_accepted;
}

}  // namespace tic::passes
