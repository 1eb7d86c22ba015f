#include "codegen/spirv/fused_products.h"

#include "ir/uses.h"

namespace tic::codegen {
using ir::Op;

FusedProducts::FusedProducts(const ir::Function& task) {
  std::vector<int> uses = count_uses(task);
  walk(task.body, [&](const ir::Instruction& sum) {
    if ((sum.op != Op::fadd && sum.op != Op::fsub) || sum.mode != ir::FloatMode::fusable) return;
    for (const ir::Value* term : sum.operands) {
      const ir::Instruction* product = term->made_by(Op::fmul);
      if (product == nullptr || product->mode == ir::FloatMode::precise || product->parent != sum.parent ||
          uses[term->id] != 1)
        continue;
      by_sum[&sum] = product;
      absorbed.insert(product);
      return;
    }
  });
}

const ir::Instruction* FusedProducts::product_in(const ir::Instruction& sum) const {
  auto found = by_sum.find(&sum);
  return found != by_sum.end() ? found->second : nullptr;
}

}  // namespace tic::codegen
