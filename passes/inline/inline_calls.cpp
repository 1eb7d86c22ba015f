#include "ir/activity.h"
#include "passes/analysis/place.h"
#include "passes/check/check.h"
#include "passes/inline/inline.h"
#include "passes/inline/inliner.h"
#include "passes/inline/kept/kept_calls.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

void require_resolved(const Function& kernel) {
  walk(kernel.body, [&](const Instruction& instruction) {
    if (!has_part(instruction.op, OpPart::reference)) return;
    bool keeps_reference = is_place_access(instruction) && accessed_place(instruction).type.is_ref();
    if (keeps_reference || place_of(instruction.reference()).storage() == nullptr)
      throw SourceError(
          instruction.location ? instruction.location : kernel.location,
          "cannot tell at compile time which variables this reference, pointer, Array or function may name; "
          "keep it out of fields, and link a list or a tree by indices");
  });
}

void mark_callees(const Function& function, std::vector<bool>& is_called) {
  for (const Instruction* call : find_all(function.body, Op::compute)) {
    if (is_called[call->callee()]) continue;
    is_called[call->callee()] = true;
    mark_callees(*function.module.functions[call->callee()], is_called);
  }
}

}  // namespace

bool inline_calls(Module& module) {
  KeptCalls kept(module);
  Inliner inliner(module, &kept);
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    inliner.flatten(*kernel);
  }
  // A shared local that holds a reference is better reported as the assignment that it is.
  check_parallel_loops(module);
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    // That may show which field a reference to a temporary's derivatives names.
    if (place_temporaries(*kernel)) inliner.flatten(*kernel);
    if (check_texture_uses(*kernel)) simplify(*kernel);
    require_resolved(*kernel);
    if (settle_split_updates(*kernel)) simplify(*kernel);
  }
  std::vector<bool> is_called(module.functions.size());
  for (const Function* kernel : module.functions_of(FunctionKind::kernel)) mark_callees(*kernel, is_called);
  for (const Function* helper : module.functions_of(FunctionKind::helper))
    if (!is_called[helper->id]) module.functions[helper->id].reset();
  return true;
}

}  // namespace tic::passes
