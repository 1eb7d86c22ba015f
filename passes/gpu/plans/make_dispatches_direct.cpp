#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Enough to fill a large GPU. Groups with nothing to do end at once.
constexpr int64_t launched_groups = 2048;

// Makes each launched group stand in for every `launched_groups`th of those counted in the frame.
void stride_through_groups(Function& task, int64_t count_offset) {
  std::vector<Instruction*> original = std::exchange(task.body.body, {});
  Builder b(task);
  b.location = task.location;
  Value* count = b.read(i32, frame_of(b), b.word(0), count_offset);
  b.loop({b.make(Op::group_id, i32, {})}, [&](const Values& group) {
    b.break_if(Word(b, group[0]) >= count);
    for (Instruction* instruction : original) b.insert(*instruction);
    walk_uses(*b.region, [&](Value*& use) {
      if (use->made_by(Op::group_id) != nullptr) use = group[0];
    });
    return Values{Word(b, group[0]) + launched_groups};
  });
}

}  // namespace

bool make_dispatches_direct(Function& function) {
  if (function.kind != FunctionKind::plan || function.module.target.dispatches_indirectly != 0) return false;
  return expand_each(function, [&](Rewriter& plan, Instruction& dispatch) {
    if (dispatch.op != Op::dispatch_indirect) return false;
    stride_through_groups(*function.module.functions[dispatch.callee()], dispatch.offset());
    plan.emit(Op::dispatch, joined({plan.word(launched_groups)}, dispatch.arguments()), {dispatch.callee()});
    return true;
  });
}

}  // namespace tic::passes
