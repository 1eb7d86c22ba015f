#include "ir/rewriter.h"
#include "passes/optimize/optimize.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;

bool drop_watches(Function& function) {
  if (!contains_op(function.body, Op::watch)) return false;
  expand_each(function, [](Rewriter& b, const Instruction& watch) {
    if (watch.op == Op::watch) b.replace(watch, {b.word(0)});
    return watch.op == Op::watch;
  });
  simplify(function);
  return true;
}

}  // namespace tic::passes
