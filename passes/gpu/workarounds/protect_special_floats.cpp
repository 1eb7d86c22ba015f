#include <cmath>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/float_bits.h"
#include "passes/gpu/workarounds/veil.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_normal(const Value& constant) {
  double value = float_value(constant.type, constant.bits);
  return constant.type == f32 ? std::isnormal(static_cast<float>(value)) : std::isnormal(value);
}

class Protector {
 public:
  Protector(Function& task, bool computes) : task(task), veil(task), computes(computes) {}

  bool run() {
    bool changed = expand_each(task, [&](Rewriter& rewriter, Instruction& instruction) {
      Value* result = protect(rewriter, instruction);
      if (result != nullptr) rewriter.replace(instruction, {result});
      return result != nullptr;
    });
    hide_constants(task.body);
    return veil.finish() || changed;
  }

 private:
  Value* protect(Builder& b, const Instruction& instruction) {
    Op op = instruction.op;
    if (!instruction.has_any(involves_floats)) return nullptr;
    Value *x = instruction.operands.front(), *y = instruction.operands.back();
    switch (op) {
      case Op::feq:
      case Op::fne:
        if (x == y) return op == Op::fne ? is_nan(b, x) : b.invert(is_nan(b, x));
        [[fallthrough]];
      case Op::flt:
      case Op::fle: return veil.cover(b, b.apply(op, x, y));
      // The extreme of one value becomes that value now, so that a later x - x is seen for what it is.
      case Op::fmin: return x == y ? x : b.select(veil.cover(b, Real(b, y) < x), y, x);
      case Op::fmax: return x == y ? x : b.select(veil.cover(b, Real(b, x) < y), y, x);
      case Op::fsub: return x == y ? b.apply(op, x, veil.cover(b, y)) : nullptr;
      case Op::fneg: return (Bits::of(b, x) ^ x->type.sign_bit()).as_real();
      case Op::fabs: return (Bits::of(b, x) & ~x->type.sign_bit()).as_real();
      case Op::floor:
      case Op::ceil:
      case Op::ftrunc:
      case Op::rint: {
        Bits sign = Bits::of(b, x) & x->type.sign_bit();
        return (Bits::of(b, b.apply(op, x)) | sign).as_real();
      }
      // Unrolling turns a counter into a constant.
      case Op::stof:
      case Op::utof: return computes ? b.make(op, instruction.result()->type, {veil.cover(b, x)}) : nullptr;
      default: return nullptr;
    }
  }

  static Value* is_nan(Builder& b, Value* value) {
    Encoding encoding(value->type);
    Bits magnitude = Bits::of(b, value) & ~encoding.sign;
    return magnitude.constant(encoding.infinity()).is_below(magnitude);
  }

  // `user` is null for a yield.
  bool must_hide(const Value& constant, const Instruction* user) const {
    if (!constant.is(0) && !is_normal(constant)) return true;
    // From a select, a loop or memory, the driver may carry it anywhere, and compute a zero from it.
    if (user == nullptr || !user->has_any(takes_floats)) return computes;
    return constant.is(0) && !user->result()->type.is_bool();
  }

  void hide_constants(Region& region) {
    auto hide = [&](Values& uses, const Instruction* user) {
      for (Value*& use : uses)
        if (use->is_constant() && use->type.is_float() && must_hide(*use, user)) use = veil.constant(use);
    };
    for (Instruction* instruction : region.body) {
      hide(instruction->operands, instruction);
      for (Region& inner : instruction->regions) hide_constants(inner);
    }
    hide(region.yields, nullptr);
  }

  Function& task;
  Veil veil;
  bool computes;  // whether the task does more with floats than move them
};

}  // namespace

bool protect_special_floats(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  bool computes = false, is_fast = false;
  walk(function.body, [&](const Instruction& instruction) {
    computes |= instruction.has_any(takes_floats);
    is_fast |= instruction.mode == FloatMode::fast;
  });
  return !is_fast && Protector(function, computes).run();
}

}  // namespace tic::passes
