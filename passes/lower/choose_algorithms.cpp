#include "ir/rewriter.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;

bool choose_algorithms(Function& function) {
  bool has_chosen = expand_each(function, [](Rewriter& b, const Instruction& question) {
    if (question.op == Op::is_cpu)
      b.replace(question, {b.truth(b.function.module.target.has_cpu_caches != 0)});
    return question.op == Op::is_cpu;
  });
  if (has_chosen) simplify(function);
  return has_chosen;
}

}  // namespace tic::passes
