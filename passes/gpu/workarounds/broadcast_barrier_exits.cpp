#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/followers.h"

namespace tic::passes {
using namespace ir;

bool broadcast_barrier_exits(Function& function) {
  if (function.kind != FunctionKind::task || !contains_op(function.body, Op::barrier)) return false;
  std::unordered_set<const Value*> may_vary = followers_of(
      function, [](const Instruction& each) { return each.op == Op::local_id || each.has_any(reads); });
  std::unordered_set<const Instruction*> exits;
  for (const Instruction* exit : find_all(function.body, Op::break_if))
    if (may_vary.contains(exit->condition()) && contains_op(*exit->parent, Op::barrier)) exits.insert(exit);
  if (exits.empty()) return false;

  Builder start(function);
  Value *flag = nullptr, *is_first = nullptr;
  prepend(start, [&] {
    flag = start.make(Op::shared, ref, {}, {4});
    is_first = Word(start, start.make(Op::local_id, i32, {})) == 0;
  });
  expand_each(function, [&](Rewriter& b, Instruction& exit) {
    if (!exits.contains(&exit)) return false;
    b.when(is_first, [&] { b.write(flag, b.word(0), 0, b.select(exit.condition(), b.word(1), b.word(0))); });
    b.emit(Op::barrier, {}, {0});
    Value* is_set = Word(b, b.read(i32, flag, b.word(0), 0)) != 0;
    b.emit(Op::barrier, {}, {0});
    b.break_if(is_set, exit.values());
    return true;
  });
  return true;
}

}  // namespace tic::passes
