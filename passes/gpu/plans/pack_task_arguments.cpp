#include "passes/gpu/gpu.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t push_limit = 128;

// Makes the task read an argument from the frame, to which the plan uploads it.
void pass_through_frame(Builder& plan, Value* passed, Function& task, const Value* argument) {
  int64_t offset = reserve_frame(plan.function, argument->type.bytes());
  plan.emit(Op::upload, {passed}, {offset});
  Builder builder(task);
  Value* read = nullptr;
  prepend(builder, [&] { read = builder.read(argument->type, frame_of(builder), builder.word(0), offset); });
  walk_uses(task.body, [&](Value*& use) {
    if (use == argument) use = read;
  });
}

}  // namespace

bool pack_task_arguments(Function& function) {
  if (function.kind != FunctionKind::plan) return false;
  expand_each(function, [&](Rewriter& plan, Instruction& dispatch) {
    if (dispatch.op != Op::dispatch && dispatch.op != Op::dispatch_indirect) return false;
    std::unique_ptr<Function>& task = function.module.functions[dispatch.callee()];
    if (task->body.body.empty()) {
      task.reset();
      return true;
    }
    std::vector<bool> used = used_values(*task);
    Values arguments = std::exchange(task->body.arguments, {});
    Values passed = dispatch.arguments();
    dispatch.operands.resize(dispatch.operands.size() - arguments.size());
    int64_t pushed = 0;
    for (size_t k = 0; k < arguments.size(); ++k) {
      if (!used[arguments[k]->id]) continue;
      pushed += arguments[k]->type.bytes();
      if (pushed > push_limit) {
        pass_through_frame(plan, passed[k], *task, arguments[k]);
      } else {
        task->body.arguments.push_back(arguments[k]);
        dispatch.operands.push_back(passed[k]);
      }
    }
    return false;
  });
  return true;
}

}  // namespace tic::passes
