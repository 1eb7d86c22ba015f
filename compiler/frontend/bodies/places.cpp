#include "compiler/frontend/bodies/places.h"

#include "compiler/frontend/bodies/assignments.h"
#include "compiler/frontend/bodies/bits.h"
#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/objects.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/scalars.h"
#include "compiler/frontend/bodies/subscripts.h"
#include "compiler/frontend/bodies/views.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

Value* member_place(Body& body, Value* object, const FieldDecl& member) {
  body.validate(body.unit.ast.getCanonicalTagType(member.getParent()));
  if (body.unit.types.records.is_opaque(member)) body.refuse_opaque(member);
  Value* slot = member_slot(body, object, member);
  return member.getType()->isReferenceType() ? body.b.load(ir::ref, slot) : slot;
}

Value* named_place(Body& body, const ValueDecl& declaration) {
  if (const FieldDecl* capture = body.names.captures.lookup(&declaration))
    return member_place(body, body.names.self, *capture);
  if (auto found = body.names.variables.find(&declaration); found != body.names.variables.end()) {
    if (found->second == nullptr) throw Refused();
    return found->second;
  }
  if (const auto* binding = dyn_cast<BindingDecl>(&declaration)) return place(body, binding->getBinding());
  // An unbound local is a constant, or comes after a refusal in its declaration.
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (variable != nullptr && variable->hasLocalStorage() && body.unit.ast.getDiagnostics().hasErrorOccurred())
    throw Refused();
  return body.unit.globals.address_of(body.b, declaration, body.here);
}

Value* reinterpreted(Body& body, const CastExpr& cast) {
  Types& types = body.unit.types;
  QualType stored = cast.getSubExpr()->getType();
  Value* object = place(body, cast.getSubExpr());
  if (types.count_alike(stored, cast.getType(), body.here) != 0) return object;
  if (types.size_of(cast.getType()) > types.size_of(stored))
    body.refuse("this cast reaches past the end of its operand; cast a pointer into the array instead");
  return view_of(body, object, stored);
}

}  // namespace

Value* member_slot(Body& body, Value* object, const FieldDecl& member) {
  if (body.unit.types.records.is_view(member))
    object = view_of(body, object, body.unit.ast.getCanonicalTagType(member.getParent()));
  return body.b.member(object, body.unit.types.offset_of(member));
}

Value* place(Body& body, const Expr* expression) {
  expression = unwrap(expression);
  At at(body, expression->getExprLoc());
  if (const auto* text = dyn_cast<StringLiteral>(expression))
    return body.unit.constants.address_of(body.b, *text);
  if (expression->isPRValue() && !expression->getType()->isFunctionType()) return temporary(body, expression);
  std::optional<Update> update = try_update(body, *expression);
  if (update ? update->place == nullptr : is_bit_field(body, expression))
    body.refuse("a bit-field has no address, so this cannot choose or refer to one; assign it in an 'if'");
  if (update) return update->place;
  if (const auto* named = dyn_cast<DeclRefExpr>(expression)) return named_place(body, *named->getDecl());
  if (const auto* access = dyn_cast<MemberExpr>(expression)) {
    const Expr* object = access->getBase();
    if (const auto* member = dyn_cast<FieldDecl>(access->getMemberDecl()))
      return member_place(body, access->isArrow() ? pointee(body, object) : place(body, object), *member);
    if (object->HasSideEffects(body.unit.ast)) discard(body, object);
    return named_place(body, *access->getMemberDecl());
  }
  if (Value* element = try_subscript(body, *expression)) return element;
  if (const auto* indexed = dyn_cast<ArraySubscriptExpr>(expression))
    return pointee(body, indexed->getBase(), indexed->getIdx());
  if (const auto* called = dyn_cast<CallExpr>(expression)) return call(body, *called);
  if (const auto* made = dyn_cast<MaterializeTemporaryExpr>(expression))
    return temporary(body, made->getSubExpr(), made->getStorageDuration() == SD_Automatic);
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(expression))
    return choose(body, *choice, [&](const Expr* arm) { return place(body, arm); });
  if (const auto* opaque = dyn_cast<OpaqueValueExpr>(expression))
    return body.names.opaque_values.lookup(opaque);
  if (const auto* unary = dyn_cast<UnaryOperator>(expression);
      unary != nullptr && unary->getOpcode() == UO_Deref)
    return pointee(body, unary->getSubExpr());
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) {
    if (!binary->isCommaOp()) body.refuse("pointers to members are not supported in kernels; pass a lambda");
    discard(body, binary->getLHS());
    return place(body, binary->getRHS());
  }
  const auto* cast = dyn_cast<CastExpr>(expression);
  if (cast == nullptr) body.refuse_unsupported(*expression);
  switch (cast->getCastKind()) {
    case CK_LValueBitCast: return reinterpreted(body, *cast);
    case CK_NoOp:
    case CK_UserDefinedConversion: return place(body, cast->getSubExpr());
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived: return body.b.member(place(body, cast->getSubExpr()), base_offset_of(body, *cast));
    default: body.refuse_unsupported(*cast);
  }
}

int64_t base_offset_of(Body& body, const CastExpr& cast) {
  bool is_downcast = cast.getCastKind() == CK_BaseToDerived;
  QualType derived = is_downcast ? cast.getType() : cast.getSubExpr()->getType();
  if (derived->isPointerType()) derived = derived->getPointeeType();
  body.validate(derived);
  int64_t offset = 0;
  for (const CXXBaseSpecifier* base : cast.path()) {
    const ASTRecordLayout& layout = body.unit.ast.getASTRecordLayout(derived->getAsCXXRecordDecl());
    derived = base->getType();
    offset += layout.getBaseClassOffset(derived->getAsCXXRecordDecl()).getQuantity();
  }
  return is_downcast ? -offset : offset;
}

Value* this_object(Body& body) {
  if (body.names.default_this != nullptr) return body.names.default_this;
  if (body.names.captured_this == nullptr) return body.names.self;
  Value* slot = body.b.member(body.names.self, body.unit.types.offset_of(*body.names.captured_this));
  return body.names.captured_this->getType()->isPointerType() ? body.b.load(ir::ref, slot) : slot;
}

}  // namespace tic::compiler
