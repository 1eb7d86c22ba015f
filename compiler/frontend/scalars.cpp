// Expressions that give a scalar value, or none.
#include "compiler/frontend/function.h"
#include "compiler/frontend/promotion.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
namespace {

constexpr const char* computed_pointer =
    "computed pointers are not supported in kernels; use a reference, or an index into an array";

}  // namespace

ir::Value* FunctionLowering::scalar(const Expr* expression) {
  expression = unwrap(expression);
  At at(*this, expression->getExprLoc());
  if (expression->isGLValue()) return read(expression);
  QualType type = expression->getType();
  if (const auto* known = dyn_cast<ConstantExpr>(expression))
    return type->isVoidType() ? nullptr
                              : unit.globals.scalar_constant(b, known->getAPValueResult(), type, here);
  if (const auto* cast = dyn_cast<CastExpr>(expression)) return lower_cast(*cast);
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) return lower_unary(*unary);
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) return lower_binary(*binary);
  if (const auto* called = dyn_cast<CallExpr>(expression)) return call(*called);
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(expression))
    return choose(*choice, [&](const Expr* arm) { return scalar(arm); });
  if (const auto* opaque = dyn_cast<OpaqueValueExpr>(expression)) return opaque_values.lookup(opaque);
  if (const auto* list = dyn_cast<InitListExpr>(expression); list != nullptr && list->getNumInits() == 1)
    return scalar(list->getInit(0));
  if (isa<InitListExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression))
    return type->isVoidType() ? nullptr : b.constant(scalar_type(type), 0);
  if (isa<CXXThisExpr>(expression)) return this_object();
  if (isa<ArrayInitIndexExpr>(expression)) return b.resize(array_init_index, scalar_type(type), true);
  // Literals, enumerators, `sizeof`, traits and the like.
  Expr::EvalResult result;
  if (isa<CXXNewExpr, StmtExpr>(expression) || !expression->EvaluateAsRValue(result, unit.ast) ||
      result.HasSideEffects)
    refuse_unsupported(*expression);
  return unit.globals.scalar_constant(b, result.Val, type, here);
}

ir::Value* FunctionLowering::read(const Expr* lvalue) {
  lvalue = unwrap(lvalue);
  QualType type = lvalue->getType();
  // Reading the place again would see other iterations' updates.
  if (std::optional<Update> update = try_update(*lvalue)) return update->after;
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(lvalue))
    return choose(*choice, [&](const Expr* arm) { return read(arm); });
  if (Value* extreme = try_read_extreme(*lvalue)) return extreme;
  if (const auto* named = dyn_cast<DeclRefExpr>(lvalue)) {
    if (Value* element = array_cursors.lookup(named->getDecl())) return element;
    Expr::EvalResult result;
    if (named->isNonOdrUse() == NOUR_Constant && named->EvaluateAsRValue(result, unit.ast))
      return unit.globals.scalar_constant(b, result.Val, type, here);
  }
  Value* from = place(lvalue);
  return b.load(scalar_type(type), from);
}

ir::Value* FunctionLowering::lower_cast(const CastExpr& cast) {
  const Expr* operand = cast.getSubExpr();
  QualType to = cast.getType();
  switch (cast.getCastKind()) {
    case CK_LValueToRValue: return read(operand);
    case CK_NoOp:
    case CK_UserDefinedConversion: return scalar(operand);
    case CK_ToVoid: discard(operand); return nullptr;
    case CK_FunctionToPointerDecay: return place(operand);
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived: return base_place(scalar(operand), cast);
    case CK_LValueToRValueBitCast: {
      Value* result = memory.allocate(to, here);
      reinterpret(result, llvm::cast<BuiltinBitCastExpr>(cast));
      return b.load(scalar_type(to), result);
    }
    case CK_FloatingCast:
      if (const auto* implicit = dyn_cast<ImplicitCastExpr>(&cast);
          implicit != nullptr && !implicit->isPartOfExplicitCast())
        warn_of_promotion(unit, *operand, to);
      [[fallthrough]];
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_FloatingToIntegral:
    case CK_FloatingToBoolean: return convert(scalar(operand), operand->getType(), to);
    case CK_Dynamic: refuse_unsupported(cast);
    default:
      if (const Expr* bare = operand->IgnoreParenImpCasts(); isa<StringLiteral, CXXNewExpr>(bare))
        refuse_unsupported(*bare);
      if (cast.getCastKind() == CK_ArrayToPointerDecay)
        refuse(
            "this array would become a pointer, which kernels do not support; index it, or take it by "
            "reference, as in 'float (&values)[3]'");
      if (to->isPointerType() || operand->getType()->isPointerType()) refuse(computed_pointer);
      unit.types.validate(operand->getType(), here);
      unit.types.validate(to, here);
      refuse_unsupported(cast);
  }
}

ir::Value* FunctionLowering::convert(Value* value, QualType from, QualType to) {
  ir::Type source = value->type, target = scalar_type(to);
  if (source == target) return value;
  if (target.is_bool()) return b.apply(source.is_float() ? Op::fne : Op::ne, value, 0);
  if (source.is_float()) {
    if (target.is_float()) return b.make(Op::fconvert, target, {value});
    return b.make(is_signed(to) ? Op::ftos : Op::ftou, target, {value});
  }
  if (!target.is_float()) return b.resize(value, target, is_signed(from));
  // A narrow integer fits a signed word, which converts fastest.
  if (source.bytes() < 4) return b.make(Op::stof, target, {b.resize(value, ir::i32, is_signed(from))});
  return b.make(is_signed(from) ? Op::stof : Op::utof, target, {value});
}

ir::Value* FunctionLowering::lower_unary(const UnaryOperator& source) {
  const Expr* operand = source.getSubExpr();
  if (std::optional<Update> update = try_update(source)) return update->before;
  if (source.getOpcode() == UO_AddrOf && operand->getType()->isFunctionType() &&
      !source.getType()->isMemberPointerType())
    return place(operand);
  if (source.getOpcode() == UO_AddrOf) refuse(computed_pointer);
  Value* value = scalar(operand);
  switch (source.getOpcode()) {
    case UO_Plus:
    case UO_Extension: return value;
    case UO_Minus:
      return value->type.is_float() ? b.apply(Op::fneg, value)
                                    : b.apply(Op::sub, b.constant(value->type, 0), value);
    case UO_Not:
    case UO_LNot: return value->is_constant() ? b.constant(value->type, ~value->bits) : b.invert(value);
    default: refuse_unsupported(source);
  }
}

ir::Value* FunctionLowering::lower_binary(const BinaryOperator& source) {
  const Expr *left = source.getLHS(), *right = source.getRHS();
  auto second = [&] { return scalar(right); };
  switch (source.getOpcode()) {
    case BO_Comma: discard(left); return second();
    case BO_LAnd: return either(scalar(left), second, [&] { return b.truth(false); });
    case BO_LOr: return either(scalar(left), [&] { return b.truth(true); }, second);
    default: break;
  }
  if (!left->getType()->isArithmeticType() && !left->getType()->isEnumeralType()) refuse(computed_pointer);
  if (right->getType()->isPointerType()) refuse(computed_pointer);
  warn_of_double_constant(unit, {left, right}, left->getType());
  Value* first = scalar(left);
  return arithmetic(source.getOpcode(), first, second(), left->getType());
}

ir::Op FunctionLowering::op_for(BinaryOperatorKind kind, QualType type) {
  auto pick = [&](Op for_float, Op for_signed, Op for_unsigned) {
    if (type->isFloatingType()) return for_float;
    return is_signed(type) ? for_signed : for_unsigned;
  };
  switch (kind) {
    case BO_Add: return pick(Op::fadd, Op::add, Op::add);
    case BO_Sub: return pick(Op::fsub, Op::sub, Op::sub);
    case BO_Mul: return pick(Op::fmul, Op::mul, Op::mul);
    case BO_Div: return pick(Op::fdiv, Op::sdiv, Op::udiv);
    case BO_Rem: return is_signed(type) ? Op::srem : Op::urem;
    case BO_Shl: return Op::shl;
    case BO_Shr: return is_signed(type) ? Op::ashr : Op::lshr;
    case BO_And: return Op::and_;
    case BO_Or: return Op::or_;
    case BO_Xor: return Op::xor_;
    case BO_EQ: return pick(Op::feq, Op::eq, Op::eq);
    case BO_NE: return pick(Op::fne, Op::ne, Op::ne);
    case BO_LT:
    case BO_GT: return pick(Op::flt, Op::slt, Op::ult);
    case BO_LE:
    case BO_GE: return pick(Op::fle, Op::sle, Op::ule);
    default: refuse(computed_pointer);
  }
}

ir::Value* FunctionLowering::arithmetic(BinaryOperatorKind kind, Value* left, Value* right, QualType type) {
  // Only an enum with bool beneath it gets here unpromoted.
  if (left->type.is_bool()) left = b.resize(left, ir::i32, false);
  right = b.resize(right, left->type, false);
  if (kind == BO_GT || kind == BO_GE) std::swap(left, right);
  return b.apply(op_for(kind, type), left, right);
}

ir::Value* FunctionLowering::choose(const AbstractConditionalOperator& source,
                                    llvm::function_ref<Value*(const Expr*)> lower_arm) {
  if (const auto* elvis = dyn_cast<BinaryConditionalOperator>(&source))
    opaque_values[elvis->getOpaqueValue()] = argument(elvis->getCommon());
  return either(
      scalar(source.getCond()), [&] { return lower_arm(source.getTrueExpr()); },
      [&] { return lower_arm(source.getFalseExpr()); });
}

// The arms return null if they have no value.
ir::Value* FunctionLowering::either(Value* condition, llvm::function_ref<Value*()> yes,
                                    llvm::function_ref<Value*()> no) {
  if (condition->is_constant()) return condition->is(1) ? yes() : no();
  auto as_arm = [](llvm::function_ref<Value*()> arm) {
    return [arm] {
      Value* value = arm();
      return value != nullptr ? ir::Values{value} : ir::Values{};
    };
  };
  ir::Values results = b.branch(condition, as_arm(yes), as_arm(no));
  return results.empty() ? nullptr : results[0];
}

}  // namespace tic::compiler
