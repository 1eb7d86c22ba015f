#include <numbers>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* by_hardware(Builder& b, Estimated function, Value* operand) {
  b.mode = FloatMode::fast;
  switch (function) {
    case Estimated::sin: return b.apply(Op::sin, operand);
    case Estimated::cos: return b.apply(Op::cos, operand);
    case Estimated::exp2: return b.apply(Op::exp2, operand);
    case Estimated::log2: return b.apply(Op::log2, operand);
    case Estimated::log: break;
  }
  return Real(b, b.apply(Op::log2, operand)) * std::numbers::ln2;
}

// Null if the instruction stays as it is.
Value* stand_in_for(Builder& b, const Instruction& each) {
  if (each.op == Op::estimate) return by_hardware(b, static_cast<Estimated>(each.kind()), each.operand());
  const Instruction* root = each.op == Op::fdiv ? each.right()->made_by(Op::sqrt) : nullptr;
  if (root == nullptr || each.mode != FloatMode::fast || root->mode != FloatMode::fast ||
      each.result()->type != f32)
    return nullptr;
  return Real(b, b.apply(Op::rsqrt, root->operand())) * each.left();
}

}  // namespace

bool use_hardware_functions(Function& function) {
  bool changed = expand_each(function, [](Rewriter& b, Instruction& each) {
    Value* result = each.enclosing(Op::parallel_for) != nullptr ? stand_in_for(b, each) : nullptr;
    if (result != nullptr) b.replace(each, {result});
    return result != nullptr;
  });
  if (changed) remove_dead_code(function);
  return changed;
}

}  // namespace tic::passes
