#include "passes/inline/kept/computations.h"

#include "ir/activity.h"
#include "ir/clone.h"
#include "passes/inline/inline.h"
#include "passes/inline/inliner.h"
#include "passes/inline/kept/share_calls.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// One level of them.
bool inline_chosen(Function& kernel, const CallTest& is_chosen) {
  auto is_due = [&](const Instruction& each) { return each.op == Op::compute && is_chosen(each); };
  share_calls(kernel, [&](const Instruction& each) { return is_due(each) && !each.is_rare(); });
  size_t size = count_instructions(kernel.body);
  return expand_each(kernel, [&](Rewriter& rewriter, Instruction& call) {
    if (!is_due(call)) return false;
    const Region& code = kernel.module.functions[call.callee()]->body;
    limit_inlined_size(kernel, call, size += count_instructions(code));
    rewriter.replace(call, Cloner(rewriter).splice(code, call.operands));
    return true;
  });
}

}  // namespace

bool inline_examined_computations(Function& kernel) {
  bool differentiates = contains_op(kernel.body, Op::differentiate);
  if (!differentiates && !contains_op(kernel.body, Op::temporary)) return false;
  return inline_chosen(kernel, [&](const Instruction& call) {
    return differentiates || call.enclosing(Op::parallel_for) == nullptr;
  });
}

bool inline_computations(Module& module) {
  std::vector<Function*> helpers = module.functions_of(FunctionKind::helper);
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    while (contains_op(kernel->body, Op::compute)) {
      inline_chosen(*kernel, [](const Instruction&) { return true; });
      simplify(*kernel);
    }
  }
  for (const Function* helper : helpers) module.functions[helper->id].reset();
  return !helpers.empty();
}

}  // namespace tic::passes
