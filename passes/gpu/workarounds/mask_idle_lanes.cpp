#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;

bool mask_idle_lanes(Function& function) {
  if (function.kind != FunctionKind::task || function.group_size != 1) return false;
  if (!contains_op(function.body, Op::loop)) return false;
  function.group_size = largest_serial_group;
  std::vector<Instruction*> original = std::exchange(function.body.body, {});
  Builder b(function);
  b.location = function.location;
  b.when(Word(b, b.make(Op::local_id, i32, {})) == 0, [&] {
    for (Instruction* instruction : original) b.insert(*instruction);
  });
  return true;
}

}  // namespace tic::passes
