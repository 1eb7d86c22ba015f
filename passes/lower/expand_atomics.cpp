#include "ir/arithmetic.h"
#include "passes/lower/lower.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_native(Op op) {
  return op == Op::sub || op == Op::second || (has_any(op, associative) && op != Op::mul);
}

// Few GPUs have one for shared memory.
bool is_native_float_sum(const Instruction& atomic, const Function& function) {
  return atomic.op == Op::rmw && function.may_use(float_atomics) &&
         Access(atomic).storage().op != Op::shared &&
         atomic.result()->type.bits() <= function.module.target.atomic_fadd_bits &&
         (atomic.combiner() == Op::fadd || atomic.combiner() == Op::fsub);
}

}  // namespace

bool expand_atomics(Function& function) {
  return expand_each(function, [](Rewriter& rewriter, Instruction& atomic) {
    if (atomic.op != Op::rmw && atomic.op != Op::rmw_cas) return false;
    const Instruction* field = atomic.reference()->made_by(Op::field);
    Module& module = rewriter.function.module;
    FieldRole role = field != nullptr ? module.fields[field->id()].role : FieldRole::user;
    if (atomic.reference()->made_by(Op::shared) == nullptr &&
        (is_declared(role) || role == FieldRole::pool || role == FieldRole::frame))
      module.remark(atomic.location, "this update stays atomic: other iterations may reach the same element");
    Type type = atomic.result()->type;
    if (is_native_float_sum(atomic, rewriter.function)) {
      if (atomic.combiner() == Op::fadd) return false;
      Value* negated = -Real(rewriter, atomic.value());
      rewriter.replace(
          atomic, {rewriter.rmw(Op::fadd, atomic.reference(), atomic.index(), atomic.offset(), negated)});
      return true;
    }
    if (atomic.op == Op::rmw && !is_native(atomic.combiner())) {
      if (rewriter.function.group_size > 1)
        module.remark(atomic.location,
                      "without the capability 'float_atomics', this sum is a compare-and-swap loop");
      Address address{atomic.reference(), atomic.index(), atomic.offset()};
      auto change = [&](Value* old) { return rewriter.apply(atomic.combiner(), old, atomic.value()); };
      rewriter.replace(atomic, {compare_and_swap_loop(rewriter, address, type, change)});
      return true;
    }
    if (!type.is_float()) return false;
    Values operands = atomic.operands;
    for (Value*& operand : operands) operand = rewriter.as_integer(operand);
    Value* old = rewriter.make(atomic.op, operands.back()->type, operands, atomic.immediates);
    rewriter.replace(atomic, {rewriter.bitcast(old, type)});
    return true;
  });
}

}  // namespace tic::passes
