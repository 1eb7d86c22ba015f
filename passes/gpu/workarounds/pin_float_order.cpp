#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/veil.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_arithmetic(Op op) { return has_any(op, rounds) && has_any(op, combines); }

}  // namespace

bool pin_float_order(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  Veil veil(function);
  expand_each(function, [&](Rewriter& b, Instruction& instruction) {
    if (!is_arithmetic(instruction.op) || instruction.mode == FloatMode::fast) return false;
    Values operands = instruction.operands;
    for (Value*& operand : operands)
      if (operand->definition != nullptr && operand->definition->mode == FloatMode::fast)
        operand = veil.cover(b, operand);
    b.replace(instruction, {veil.cover(b, b.apply(instruction.op, operands.front(), operands.back()))});
    return true;
  });
  return veil.finish();
}

}  // namespace tic::passes
