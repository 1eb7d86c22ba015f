#include "compiler/frontend/bodies/assignments.h"

#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/bits.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/promotion.h"
#include "compiler/frontend/bodies/scalars.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
using ir::Value;
namespace {

Update compound_update(Body& body, const Expr& target, BinaryOperatorKind kind, Value* operand,
                       QualType computed) {
  ir::Builder& b = body.b;
  QualType type = target.getType();
  ir::Type stored = body.scalar_type(type);
  Op op = op_for(body, kind, computed);
  auto change = [&](Value* old) {
    return convert(body, b.apply(op, convert(body, old, type, computed), operand), computed, type);
  };
  if (is_bit_field(body, &target))
    return update_bits(body, bit_field(body, &target), stored, is_signed(type), change);
  Value* where = place(body, &target);
  if (body.nesting == Nesting::serial) {
    Value* before = b.load(stored, where);
    Value* after = change(before);
    b.store(where, after);
    return {where, before, after};
  }
  Value* before = stored == operand->type ? b.atomic(op, where, operand)
                                          : passes::update_place(b, where, stored, true, change);
  return {where, before, change(before)};
}

}  // namespace

bool is_update(const Expr& expression) {
  const auto* unary = dyn_cast<UnaryOperator>(&expression);
  const auto* binary = dyn_cast<BinaryOperator>(&expression);
  return (unary != nullptr && unary->isIncrementDecrementOp()) ||
         (binary != nullptr && binary->isAssignmentOp());
}

std::optional<Update> try_update(Body& body, const Expr& expression) {
  if (!is_update(expression)) return std::nullopt;
  const auto* unary = dyn_cast<UnaryOperator>(&expression);
  const auto* binary = dyn_cast<BinaryOperator>(&expression);
  At at(body, expression.getExprLoc());
  QualType type = expression.getType();
  body.validate(type);
  if (is_pointer(type)) return Update{update_pointer(body, expression).place, nullptr, nullptr};
  if (unary != nullptr)
    return compound_update(body, *unary->getSubExpr(), unary->isIncrementOp() ? BO_Add : BO_Sub,
                           convert(body, body.b.word(1), body.unit.ast.IntTy, type), type);

  const auto* compound = dyn_cast<CompoundAssignOperator>(binary);
  if (compound == nullptr) {
    Value* value = scalar(body, binary->getRHS());
    if (is_bit_field(body, binary->getLHS()))
      return Update{nullptr, nullptr,
                    write_bits(body, bit_field(body, binary->getLHS()), value, is_signed(type))};
    Value* target = place(body, binary->getLHS());
    body.b.store(target, value);
    return Update{target, nullptr, value};
  }
  BinaryOperatorKind kind = BinaryOperator::getOpForCompoundAssignment(binary->getOpcode());
  QualType computed = compound->getComputationLHSType();
  warn_of_promotion(body.unit, *binary->getLHS(), computed);
  Value* operand = scalar(body, binary->getRHS());
  bool joins_bools = type->isBooleanType() &&
                     binary->getRHS()->IgnoreParenImpCasts()->getType()->isBooleanType() &&
                     BinaryOperator::isBitwiseOp(kind);
  if (joins_bools)
    return compound_update(body, *binary->getLHS(), kind, convert(body, operand, computed, type), type);
  // These give the same low bits at any width, so the target's own width will do.
  bool wraps_alike =
      type->isIntegerType() && !type->isBooleanType() && computed->isIntegerType() &&
      (BinaryOperator::isAdditiveOp(kind) || BinaryOperator::isBitwiseOp(kind) || kind == BO_Mul);
  if (wraps_alike) computed = type;
  return compound_update(body, *binary->getLHS(), kind,
                         body.b.resize(operand, body.scalar_type(computed), false), computed);
}

}  // namespace tic::compiler
