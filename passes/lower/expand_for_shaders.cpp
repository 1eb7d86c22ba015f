#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/lower/lower.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* expanded(Builder& b, const Instruction& instruction) {
  if (!instruction.has_any(combines)) return nullptr;
  if (instruction.has_any(takes_floats) && instruction.mode == FloatMode::fast) return nullptr;
  Value *left = instruction.left(), *right = instruction.right();
  switch (instruction.op) {
    case Op::srem: return left - Int(b, left) / right * right;
    case Op::fmin: return b.select(Real(b, right) < left, right, left);
    case Op::fmax: return b.select(Real(b, left) < right, right, left);
    case Op::second: return right;
    default: return nullptr;
  }
}

}  // namespace

bool expand_for_shaders(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  return expand_each(function, [](Rewriter& b, Instruction& instruction) {
    Value* result = expanded(b, instruction);
    if (result != nullptr) b.replace(instruction, {result});
    return result != nullptr;
  });
}

}  // namespace tic::passes
