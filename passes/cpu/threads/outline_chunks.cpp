#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/cpu/cpu.h"

namespace tic::passes {
using namespace ir;

bool outline_chunks(Function& function) {
  int64_t loops = 0;
  return expand_each(function, [&](Rewriter& rewriter, Instruction& groups) {
    if (groups.op != Op::for_groups) return false;
    Function& task = function.module.add_function(FunctionKind::task, function.name);
    task.location = groups.location;
    Builder builder(task);
    Cloner cloner(builder);
    Value* chunk = task.add_argument(task.body, i32);
    Values operands = groups.operands;
    for (Value* captured : free_values(groups)) {
      if (captured->type.is_ref()) {
        cloner.clone(*captured->definition);
      } else {
        cloner.bind(captured, task.add_argument(task.body, captured->type));
        operands.push_back(captured);
      }
    }
    cloner.splice(groups.body(), {chunk, builder.word(0)});
    rewriter.emit(Op::launch, operands, {task.id, loops++});
    return true;
  });
}

}  // namespace tic::passes
