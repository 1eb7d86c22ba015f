// Operands are flushed as they are used, since settle_floats has seen to the other uses. Hardware also
// differs on a result just below the least normal number. x86 rounds it to full precision, and then flushes.
#include <cmath>
#include <unordered_set>

#include "ir/rewriter.h"
#include "passes/exact/exact.h"
#include "passes/exact/subnormals.h"

namespace tic::passes {
using namespace ir;
namespace {

// `twice` is double the result, which brings it clear of that edge.
Real decided_by(const Real& twice, const Real& result) {
  double edge = 2 * least_normal(result->type);
  Real size = twice.abs(), factor = select(size < edge, Real(twice.builder(), twice.like(0)), 0.5);
  Truth is_near = size <= edge;
  return select(is_near, twice * factor, result);
}

double size_of(const Value* constant) { return std::abs(float_value(constant->type, constant->bits)); }

class Flusher : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  bool is_flushed(const Value* value) const {
    if (value->is_constant()) return size_of(value) == 0 || size_of(value) >= least_normal(value->type);
    return without_subnormals.contains(value);
  }

  void visit(Instruction& each) override {
    if (!reads_numbers(each)) {
      bool is_select_of_such = each.op == Op::select && each.result()->type.is_float() &&
                               is_flushed(each.if_true()) && is_flushed(each.if_false());
      if (is_select_of_such || each.op == Op::stof || each.op == Op::utof || each.op == Op::from_half)
        without_subnormals.insert(each.result());
      return keep(each);
    }
    if (each.op == Op::flush) {
      // Even if it is flushed already, since LLVM takes `isnan(root) ? NaN : root` for the root.
      Value* result = flushed({*this, each.operand()});
      without_subnormals.insert(result);
      return replace(each, {result});
    }
    bool keeps_size = each.op == Op::fneg || each.op == Op::fabs;
    if (!keeps_size && !ignores_subnormals(each))
      for (Value*& operand : each.operands)
        if (!is_flushed(operand)) operand = flushed({*this, operand});
    Value* result = with_edge(each);
    if (each.op != Op::fadd && each.op != Op::fsub && (!keeps_size || is_flushed(each.operand())))
      without_subnormals.insert(result);
    changed = true;
  }

  // Whether a subnormal operand gives what a zero would.
  static bool ignores_subnormals(const Instruction& each) {
    if (each.op == Op::ftos || each.op == Op::ftou || each.op == Op::ftrunc || each.op == Op::rint)
      return true;
    if (!each.has_any(compares)) return false;
    return each.left() == each.right() || std::ranges::any_of(each.operands, [](const Value* operand) {
             return operand->is_constant() && size_of(operand) >= least_normal(operand->type);
           });
  }

  Value* with_edge(Instruction& each) {
    Real x(*this, each.operands.front()), y(*this, each.operands.back());
    Type type = each.result()->type;
    if (y->is_constant() && each.op == Op::fmul) std::swap(x, y);
    Value* result = nullptr;
    if (each.op == Op::fmul && !(x->is_constant() && (size_of(x) >= 1 || size_of(x) == 0))) {
      Real twice = (x + x) * y;
      result = decided_by(twice, x * y);
    } else if (each.op == Op::fconvert && type == f32) {
      Real twice(*this, make(Op::fconvert, type, {x + x}));
      result = decided_by(twice, {*this, make(Op::fconvert, type, {x})});
    } else if (each.op == Op::fdiv) {
      // No quotient lies so close below a power of two that it rounds up to it.
      Real quotient = x / y, least = y.abs() * least_normal(type);
      Truth is_tiny = x.abs() < least;
      result = select(is_tiny, quotient * 0, quotient);
    } else {
      insert(each);
      return each.result();
    }
    replace(each, {result});
    return result;
  }

  std::unordered_set<const Value*> without_subnormals;
};

}  // namespace

bool flush_subnormals(Function& function) {
  const Module& module = function.module;
  return module.options.exact != 0 && module.target.flushes_subnormals == 0 && Flusher(function).run();
}

}  // namespace tic::passes
