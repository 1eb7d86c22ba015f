#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// Whether the nearest integer, or the even one of two, is above `x`.
Value* rounds_up(Builder& b, Value* x, Value* below) {
  Value* half = b.real(f64, 0.5);
  Value* fraction = b.apply(Op::fsub, x, below);
  Value* halved = b.apply(Op::fmul, below, half);
  Value* is_odd = b.apply(Op::flt, b.apply(Op::floor, halved), halved);
  Value* breaks_tie = b.apply(Op::and_, b.apply(Op::feq, fraction, half), is_odd);
  return b.apply(Op::or_, b.apply(Op::flt, half, fraction), breaks_tie);
}

}  // namespace

bool expand_double_rounding(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  return expand_each(function, [](Rewriter& b, Instruction& rounding) {
    if ((rounding.op != Op::ftrunc && rounding.op != Op::rint) || rounding.result()->type != f64)
      return false;
    Value* x = rounding.operands[0];
    Value* below = b.apply(Op::floor, x);
    Value* up = rounding.op == Op::rint ? rounds_up(b, x, below) : b.apply(Op::flt, x, b.real(f64, 0));
    b.replace(rounding, {b.select(up, b.apply(Op::ceil, x), below)});
    return true;
  });
}

}  // namespace tic::passes
