#include "compiler/frontend/bodies/pointers.h"

#include "compiler/frontend/bodies/addresses.h"
#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/assignments.h"
#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/objects.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/scalars.h"
#include "compiler/frontend/bodies/subscripts.h"
#include "compiler/frontend/bodies/views.h"
#include "compiler/frontend/builtins/memory_functions.h"
#include "compiler/frontend/builtins/messages.h"

namespace tic::compiler {
using namespace clang;
using ir::Int;
using ir::Op;
using ir::Value;
namespace {

bool converts_to_base_or_back(const CastExpr& cast) {
  return llvm::is_contained({CK_DerivedToBase, CK_UncheckedDerivedToBase, CK_BaseToDerived},
                            cast.getCastKind());
}

Value* unchecked_item(ir::Builder& b, Pointer from, Int position) {
  // What stands for a null window may be any other, so its index must be bad.
  return b.make(Op::pointee, ir::ref, {from.window, select(Int(b, from.length) != 0, position, -1)});
}

// A pointer to parts of one item. It is null if `whole` points to none.
Pointer to_parts(Body& body, Pointer whole, int64_t offset, int64_t stride, int64_t length) {
  ir::Builder& b = body.b;
  Value* start = b.member(unchecked_item(b, whole, {b, whole.position}), offset);
  Pointer parts = Pointer::into(b, start, stride, length, b.word(0));
  parts.length = select(ir::Word(b, whole.position) < whole.length, Int(b, parts.length), 0);
  return parts;
}

Pointer reinterpreted(Body& body, const CastExpr& cast) {
  const Expr* origin = without_pointer_casts(&cast);
  if (!is_pointer(origin->getType()))
    body.refuse("a pointer to a function cannot be cast to a pointer to data");
  // First, since what gave the pointer, such as an allocation, is the better thing to refuse.
  Pointer whole = pointer(body, origin);
  if (cast.getType()->isVoidPointerType() || origin->getType()->isNullPtrType()) return whole;
  if (origin->getType()->isVoidPointerType())
    body.refuse(
        "a 'void*' has lost its type, so kernels cannot follow it; use a template, or a pointer to the type");
  Types& types = body.unit.types;
  QualType from = origin->getType()->getPointeeType();
  int64_t stride = item_size(body, cast.getType()),
          alike = types.count_alike(from, cast.getType()->getPointeeType(), body.here);
  if (alike != 0 && stride == item_size(body, origin->getType())) return whole;
  if (alike != 0 && (types.holds_references(from) || !can_be_viewed(body, from)))
    return to_parts(body, whole, 0, stride, alike);
  return view_through(body, whole, from, stride);
}

Pointer lower_cast(Body& body, const CastExpr& cast) {
  const Expr* operand = cast.getSubExpr();
  if (converts_to_base_or_back(cast))
    return to_parts(body, pointer(body, operand), base_offset_of(body, cast), item_size(body, cast.getType()),
                    1);
  switch (cast.getCastKind()) {
    case CK_LValueToRValue:
    case CK_NoOp:
    case CK_UserDefinedConversion: return pointer(body, operand);
    case CK_ArrayToPointerDecay: return address_of_array(body, operand);
    case CK_NullToPointer: discard(body, operand); return Pointer::null(body.b);
    case CK_BitCast: return reinterpreted(body, cast);
    case CK_Dynamic: body.refuse_unsupported(cast);
    default: body.refuse(pointer_as_number);
  }
}

Pointer construct_in_place(Body& body, const CXXNewExpr& source) {
  if (!source.getOperatorNew()->isReservedGlobalPlacementOperator() || source.isArray())
    body.refuse_unsupported(source);
  const Expr* home = without_pointer_casts(source.getPlacementArg(0));
  QualType type = source.getAllocatedType();
  if (!home->getType()->isPointerType() ||
      !body.unit.ast.hasSameUnqualifiedType(home->getType()->getPointeeType(), type))
    body.refuse("a placement 'new' needs a pointer to the type that it makes");
  Pointer made = pointer(body, home);
  Value* target = follow(body, *home, made, body.b.word(0));
  if (source.hasInitializer())
    initialize(body, target, type, source.getInitializer());
  else
    body.memory.zero(target, type);
  return made;
}

Pointer lower_binary(Body& body, const BinaryOperator& source) {
  const Expr *left = source.getLHS(), *right = source.getRHS();
  if (source.isCommaOp()) {
    discard(body, left);
    return pointer(body, right);
  }
  if (!source.isAdditiveOp()) body.refuse_unsupported(source);
  item_size(body, source.getType());
  Value* items = is_pointer(left->getType()) ? nullptr : index_of(body, left);
  Pointer moved = pointer(body, items == nullptr ? left : right);
  if (items == nullptr) items = index_of(body, right);
  moved.position = body.b.apply(source.getOpcode() == BO_Add ? Op::add : Op::sub, moved.position, items);
  return moved;
}

bool is_null(Body& body, const Expr* expression) {
  return expression->getType()->isNullPtrType() ||
         expression->IgnoreParenImpCasts()->isNullPointerConstant(
             body.unit.ast, Expr::NPC_NeverValueDependent) != Expr::NPCK_NotNull;
}

// The operands of a comparison, with both positions counted from the start of the first one's window.
struct Pair {
  Pair(Body& body, const BinaryOperator& source)
      : first(pointer(body, source.getLHS())),
        second(pointer(body, source.getRHS())),
        bytes(body.b, body.b.make(Op::apart, ir::i32, {first.window, second.window})) {
    if (!is_null(body, source.getLHS()) && !is_null(body, source.getRHS()))
      size = item_size(body, source.getLHS()->getType());
  }

  Int left() const { return {bytes.builder(), first.position}; }
  Int right() const { return bytes / size + second.position; }

  Pointer first, second;
  Int bytes;
  int64_t size = 1;
};

}  // namespace

const Expr* without_pointer_casts(const Expr* expression) {
  expression = unwrap(expression);
  const auto* cast = dyn_cast<CastExpr>(expression);
  bool only_renames = cast != nullptr && cast->isPRValue() &&
                      (cast->getCastKind() == CK_BitCast || cast->getCastKind() == CK_NoOp);
  return only_renames ? without_pointer_casts(cast->getSubExpr()) : expression;
}

int64_t item_size(Body& body, QualType type) {
  if (!type->isPointerType() || type->isVoidPointerType())
    body.refuse(
        "a 'void*' has lost its type, so kernels can only test it for null; use a template, or a pointer to "
        "the type");
  body.validate(type->getPointeeType());
  return std::max<int64_t>(body.unit.types.size_of(type->getPointeeType()), 1);
}

Pointer pointer(Body& body, const Expr* expression) {
  ir::Builder& b = body.b;
  expression = unwrap(expression);
  At at(body, expression->getExprLoc());
  QualType type = expression->getType();
  body.validate(type);
  if (is_update(*expression)) return update_pointer(body, *expression).result;
  if (expression->isGLValue()) return Pointer::load(b, place(body, expression));
  if (const auto* known = dyn_cast<ConstantExpr>(expression))
    return body.unit.constants.pointer(b, known->getAPValueResult(), body.here);
  if (isa<CXXThisExpr>(expression))
    return Pointer::into(b, this_object(body), item_size(body, type), 1, b.word(0));
  if (const auto* cast = dyn_cast<CastExpr>(expression)) return lower_cast(body, *cast);
  if (const auto* unary = dyn_cast<UnaryOperator>(expression))
    return unary->getOpcode() == UO_AddrOf ? address_of(body, unary->getSubExpr())
                                           : pointer(body, unary->getSubExpr());
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) return lower_binary(body, *binary);
  if (const auto* made = dyn_cast<CXXNewExpr>(expression)) return construct_in_place(body, *made);
  if (const auto* opaque = dyn_cast<OpaqueValueExpr>(expression))
    return Pointer::load(b, body.names.opaque_values.lookup(opaque));
  if (const auto* list = dyn_cast<InitListExpr>(expression); list != nullptr && list->getNumInits() == 1)
    return pointer(body, list->getInit(0));
  if (isa<CXXNullPtrLiteralExpr, InitListExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression))
    return Pointer::null(b);
  const auto* called = dyn_cast<CallExpr>(expression);
  if (std::optional<Pointer> result = called != nullptr ? try_memory_function(body, *called) : std::nullopt)
    return *result;
  Value* result = body.memory.allocate(type, body.here);
  if (called != nullptr) {
    call(body, *called, result);
  } else if (const auto* choice = dyn_cast<AbstractConditionalOperator>(expression)) {
    choose(body, *choice, [&](const Expr* arm) -> Value* {
      pointer(body, arm).store(b, result);
      return nullptr;
    });
  } else {
    body.refuse_unsupported(*expression);
  }
  return Pointer::load(b, result);
}

Value* follow(Body& body, const Expr& source, Pointer from, Value* index) {
  Int position = Int(body.b, from.position) + index;
  check_indices(body, source, &source, {position}, {from.length});
  return unchecked_item(body.b, from, position);
}

Value* pointee(Body& body, const Expr* expression, const Expr* index) {
  expression = unwrap(expression);
  if (expression->getType()->isFunctionPointerType()) return scalar(body, expression);
  if (index == nullptr) {
    if (isa<CXXThisExpr>(expression)) return this_object(body);
    if (const auto* named = dyn_cast<DeclRefExpr>(expression->IgnoreImpCasts()))
      if (Value* element = body.names.array_cursors.lookup(named->getDecl())) return element;
    if (const auto* cast = dyn_cast<CastExpr>(expression); cast != nullptr && cast->isPRValue()) {
      if (converts_to_base_or_back(*cast))
        return body.b.member(pointee(body, cast->getSubExpr()), base_offset_of(body, *cast));
      if (cast->getCastKind() == CK_NoOp) return pointee(body, cast->getSubExpr());
    }
  }
  item_size(body, expression->getType());
  Pointer from = pointer(body, expression);
  return follow(body, *expression, from, index != nullptr ? index_of(body, index) : body.b.word(0));
}

PointerUpdate update_pointer(Body& body, const Expr& expression) {
  ir::Builder& b = body.b;
  const auto* unary = dyn_cast<UnaryOperator>(&expression);
  const auto* binary = dyn_cast<BinaryOperator>(&expression);
  if (binary != nullptr && binary->getOpcode() == BO_Assign) {
    Pointer value = pointer(body, binary->getRHS());
    Value* target = place(body, binary->getLHS());
    value.store(b, target);
    return {target, value};
  }
  item_size(body, expression.getType());
  Value* items = unary != nullptr ? b.word(1) : index_of(body, binary->getRHS());
  Op op =
      (unary != nullptr ? unary->isIncrementOp() : binary->getOpcode() == BO_AddAssign) ? Op::add : Op::sub;
  Value* target = place(body, unary != nullptr ? unary->getSubExpr() : binary->getLHS());
  Pointer result = Pointer::load(b, target);
  if (body.nesting == Nesting::serial)
    b.store(target, b.apply(op, result.position, items));
  else
    result.position = b.atomic(op, target, items);
  if (unary == nullptr || unary->isPrefix()) result.position = b.apply(op, result.position, items);
  return {target, result};
}

std::pair<Value*, Value*> order_of_pointers(Body& body, const BinaryOperator& source) {
  Pair pair(body, source);
  return {pair.left(), pair.right()};
}

Value* relate_pointers(Body& body, const BinaryOperator& source) {
  ir::Builder& b = body.b;
  Pair pair(body, source);
  if (source.isRelationalOp())
    return arithmetic(body, source.getOpcode(), pair.left(), pair.right(), body.unit.ast.IntTy);
  ir::Truth first_is_null = Int(b, pair.first.length) == 0, second_is_null = Int(b, pair.second.length) == 0;
  ir::Truth are_together = !(first_is_null ^ second_is_null) &
                           (first_is_null | ((pair.bytes != ir::far_apart) & (pair.bytes != -ir::far_apart) &
                                             (pair.bytes % pair.size == 0)));
  if (source.isEqualityOp()) {
    ir::Truth are_equal = are_together & (first_is_null | (pair.left() == pair.right()));
    return source.getOpcode() == BO_EQ ? are_equal : !are_equal;
  }
  if (!body.unit.options.unchecked)
    fail_unless(body, source, are_together, "two pointers are subtracted that do not point into one array");
  return select(are_together & !first_is_null, pair.left() - pair.right(), 0)
      .resized(body.scalar_type(source.getType()));
}

}  // namespace tic::compiler
