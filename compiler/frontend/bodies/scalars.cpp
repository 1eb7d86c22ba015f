#include "compiler/frontend/bodies/scalars.h"

#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/assignments.h"
#include "compiler/frontend/bodies/bits.h"
#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/objects.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/promotion.h"
#include "compiler/frontend/builtins/gradients.h"

namespace tic::compiler {
using namespace clang;

using ir::Value;
namespace {

constexpr const char* function_pointer_use =
    "a pointer to a function can only be passed and called in kernels";

// The arms return null if they have no value.
Value* either(Body& body, Value* condition, llvm::function_ref<Value*()> yes,
              llvm::function_ref<Value*()> no) {
  if (condition->is_constant()) return condition->is(1) ? yes() : no();
  auto as_arm = [](llvm::function_ref<Value*()> arm) {
    return [arm] {
      Value* value = arm();
      return value != nullptr ? ir::Values{value} : ir::Values{};
    };
  };
  ir::Values results = body.b.branch(condition, as_arm(yes), as_arm(no));
  return results.empty() ? nullptr : results[0];
}

Value* read(Body& body, const Expr* lvalue) {
  lvalue = unwrap(lvalue);
  QualType type = lvalue->getType();
  // Reading the place again would see other iterations' updates.
  if (std::optional<Update> update = try_update(body, *lvalue)) return update->after;
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(lvalue))
    return choose(body, *choice, [&](const Expr* arm) { return read(body, arm); });
  if (const auto* binary = dyn_cast<BinaryOperator>(lvalue); binary != nullptr && binary->isCommaOp()) {
    discard(body, binary->getLHS());
    return read(body, binary->getRHS());
  }
  if (Value* extreme = try_read_extreme(body, *lvalue)) return extreme;
  if (const auto* named = dyn_cast<DeclRefExpr>(lvalue)) {
    Expr::EvalResult result;
    if (named->isNonOdrUse() == NOUR_Constant && named->EvaluateAsRValue(result, body.unit.ast))
      return body.unit.constants.scalar(body.b, result.Val, type, body.here);
  }
  if (is_bit_field(body, lvalue))
    return read_bits(body, bit_field(body, lvalue), body.scalar_type(type), is_signed(type));
  Value* from = place(body, lvalue);
  return body.b.load(body.scalar_type(type), from);
}

Value* lower_cast(Body& body, const CastExpr& cast) {
  const Expr* operand = cast.getSubExpr();
  QualType to = cast.getType();
  switch (cast.getCastKind()) {
    case CK_LValueToRValue: return read(body, operand);
    case CK_NoOp:
    case CK_UserDefinedConversion: return scalar(body, operand);
    case CK_ToVoid: discard(body, operand); return nullptr;
    case CK_FunctionToPointerDecay: return place(body, operand);
    case CK_LValueToRValueBitCast: {
      Value* result = body.memory.allocate(to, body.here);
      lower_bit_cast(body, result, llvm::cast<BuiltinBitCastExpr>(cast));
      return body.b.load(body.scalar_type(to), result);
    }
    case CK_FloatingCast:
      if (const auto* implicit = dyn_cast<ImplicitCastExpr>(&cast);
          implicit != nullptr && !implicit->isPartOfExplicitCast())
        warn_of_promotion(body.unit, *operand, to);
      [[fallthrough]];
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_FloatingToIntegral:
    case CK_FloatingToBoolean: return convert(body, scalar(body, operand), operand->getType(), to);
    case CK_Dynamic: body.refuse_unsupported(cast);
    default:
      if (cast.getCastKind() == CK_PointerToBoolean && is_pointer(operand->getType()))
        return ir::Int(body.b, pointer(body, operand).length) != 0;
      if (to->isFunctionPointerType() || operand->getType()->isFunctionPointerType())
        body.refuse(function_pointer_use);
      if (is_pointer(operand->getType())) body.refuse(pointer_as_number);
      body.validate(operand->getType());
      body.validate(to);
      body.refuse_unsupported(cast);
  }
}

Value* lower_unary(Body& body, const UnaryOperator& source) {
  ir::Builder& b = body.b;
  const Expr* operand = source.getSubExpr();
  if (std::optional<Update> update = try_update(body, source)) return update->before;
  if (source.getOpcode() == UO_AddrOf && operand->getType()->isFunctionType() &&
      !source.getType()->isMemberPointerType())
    return place(body, operand);
  if (source.getOpcode() == UO_AddrOf) body.refuse_unsupported(source);
  Value* value = scalar(body, operand);
  switch (source.getOpcode()) {
    case UO_Plus:
    case UO_Extension: return value;
    case UO_Minus:
      if (value->type.is_float()) return -ir::Real(b, value);
      return -ir::Int(b, value);
    case UO_Not:
    case UO_LNot: return value->is_constant() ? b.constant(value->type, ~value->bits) : b.invert(value);
    default: body.refuse_unsupported(source);
  }
}

Value* lower_binary(Body& body, const BinaryOperator& source) {
  const Expr *left = source.getLHS(), *right = source.getRHS();
  auto second = [&] { return scalar(body, right); };
  switch (source.getOpcode()) {
    case BO_Comma: discard(body, left); return second();
    case BO_LAnd: return either(body, scalar(body, left), second, [&] { return body.b.truth(false); });
    case BO_LOr: return either(body, scalar(body, left), [&] { return body.b.truth(true); }, second);
    default: break;
  }
  if (is_pointer(left->getType())) return relate_pointers(body, source);
  body.validate(left->getType());
  if (left->getType()->isFunctionPointerType() || right->getType()->isFunctionPointerType())
    body.refuse(function_pointer_use);
  if (source.isPtrMemOp()) body.validate(right->getType());
  warn_of_double_constant(body.unit, {left, right}, left->getType());
  Value* first = scalar(body, left);
  return arithmetic(body, source.getOpcode(), first, second(), left->getType());
}

}  // namespace

Value* scalar(Body& body, const Expr* expression) {
  ir::Builder& b = body.b;
  expression = unwrap(expression);
  At at(body, expression->getExprLoc());
  QualType type = expression->getType();
  if (is_pointer(type)) body.refuse("a pointer cannot be used here in kernels; pass what it points to");
  if (expression->isGLValue()) return read(body, expression);
  if (const auto* known = dyn_cast<ConstantExpr>(expression))
    return type->isVoidType() ? nullptr
                              : body.unit.constants.scalar(b, known->getAPValueResult(), type, body.here);
  if (const auto* cast = dyn_cast<CastExpr>(expression)) return lower_cast(body, *cast);
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) return lower_unary(body, *unary);
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) return lower_binary(body, *binary);
  if (const auto* called = dyn_cast<CallExpr>(expression)) return call(body, *called);
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(expression))
    return choose(body, *choice, [&](const Expr* arm) { return scalar(body, arm); });
  if (const auto* opaque = dyn_cast<OpaqueValueExpr>(expression))
    return body.names.opaque_values.lookup(opaque);
  if (const auto* list = dyn_cast<InitListExpr>(expression); list != nullptr && list->getNumInits() == 1)
    return scalar(body, list->getInit(0));
  if (isa<InitListExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression))
    return type->isVoidType() ? nullptr : b.constant(body.scalar_type(type), 0);
  if (isa<ArrayInitIndexExpr>(expression))
    return b.resize(body.names.array_init_index, body.scalar_type(type), true);
  // Literals, enumerators, `sizeof`, traits and the like.
  Expr::EvalResult result;
  if (isa<CXXNewExpr, StmtExpr>(expression) || !expression->EvaluateAsRValue(result, body.unit.ast) ||
      result.HasSideEffects)
    body.refuse_unsupported(*expression);
  return body.unit.constants.scalar(b, result.Val, type, body.here);
}

Value* choose(Body& body, const AbstractConditionalOperator& source,
              llvm::function_ref<Value*(const Expr*)> lower_arm) {
  if (const auto* elvis = dyn_cast<BinaryConditionalOperator>(&source))
    body.names.opaque_values[elvis->getOpaqueValue()] = argument(body, elvis->getCommon());
  return either(
      body, scalar(body, source.getCond()), [&] { return lower_arm(source.getTrueExpr()); },
      [&] { return lower_arm(source.getFalseExpr()); });
}

}  // namespace tic::compiler
