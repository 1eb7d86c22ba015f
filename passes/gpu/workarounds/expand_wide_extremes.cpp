#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;

bool expand_wide_extremes(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  return expand_each(function, [](Rewriter& b, Instruction& extreme) {
    bool is_min = extreme.op == Op::smin || extreme.op == Op::umin;
    if ((!is_min && extreme.op != Op::smax && extreme.op != Op::umax) || extreme.result()->type != i64)
      return false;
    Value* left_wins = b.apply_ordered(extreme.has_any(is_signed) ? Op::slt : Op::ult, extreme.left(),
                                       extreme.right(), !is_min);
    b.replace(extreme, {b.select(left_wins, extreme.left(), extreme.right())});
    return true;
  });
}

}  // namespace tic::passes
