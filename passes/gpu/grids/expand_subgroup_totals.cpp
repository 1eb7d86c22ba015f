#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;

bool expand_subgroup_totals(Function& function) {
  return expand_each(function, [](Rewriter& b, Instruction& total) {
    if (total.op != Op::subgroup_total) return false;
    constexpr int64_t lanes = 32;
    // A product fused into the first sum would be rounded in one lane of each pair and not in the other.
    b.mode = FloatMode::precise;
    Value* value = total.operand();
    for (int64_t stride = lanes / 2; stride > 0; stride /= 2)
      value = b.apply(total.combiner(), value, b.make(Op::subgroup_swap, value->type, {value}, {stride}));
    // fmin and fmax favour their first operand among zeros and NaNs, so lanes could disagree.
    if (!has_any(total.combiner(), commutative)) value = b.make(Op::subgroup_first, value->type, {value});
    b.replace(total, {value});
    return true;
  });
}

}  // namespace tic::passes
