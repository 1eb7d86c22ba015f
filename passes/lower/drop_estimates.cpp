#include "ir/rewriter.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;

bool drop_estimates(Function& function) {
  bool changed = expand_each(function, [](Rewriter& b, Instruction& each) {
    if (each.op == Op::estimate) b.replace(each, {each.value()});
    return each.op == Op::estimate;
  });
  if (changed) remove_dead_code(function);
  return changed;
}

}  // namespace tic::passes
