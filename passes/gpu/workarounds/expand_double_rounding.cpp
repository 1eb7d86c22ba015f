#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// Whether the nearest integer, or the even one of two, is above `x`.
Truth rounds_up(Real x, Real below) {
  Real fraction = x - below, halved = below * 0.5;
  Truth is_odd = halved.floor() < halved;
  Truth breaks_tie = (fraction == 0.5) & is_odd;
  return (fraction > 0.5) | breaks_tie;
}

}  // namespace

bool expand_double_rounding(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  return expand_each(function, [](Rewriter& b, Instruction& rounding) {
    if ((rounding.op != Op::ftrunc && rounding.op != Op::rint) || rounding.result()->type != f64)
      return false;
    Real x(b, rounding.operand()), below = x.floor();
    Truth up = rounding.op == Op::rint ? rounds_up(x, below) : x < 0;
    b.replace(rounding, {select(up, x.ceil(), below)});
    return true;
  });
}

}  // namespace tic::passes
