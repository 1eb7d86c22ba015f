#include "compiler/frontend/bodies/views.h"

#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/scalars.h"
#include "compiler/frontend/bodies/subscripts.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

// What `*p`, `p[i]` or `p->member` follows.
const Expr* followed_pointer(const Expr* expression) {
  if (const auto* unary = dyn_cast<UnaryOperator>(expression))
    return unary->getOpcode() == UO_Deref ? unary->getSubExpr() : nullptr;
  if (const auto* indexed = dyn_cast<ArraySubscriptExpr>(expression)) return indexed->getBase();
  const auto* access = dyn_cast<MemberExpr>(expression);
  return access != nullptr && access->isArrow() && isa<FieldDecl>(access->getMemberDecl()) ? access->getBase()
                                                                                           : nullptr;
}

bool follows_a_cast(Body& body, const Expr* expression) {
  const Expr* followed = followed_pointer(expression);
  return followed != nullptr && changes_scalars(body, followed);
}

Bits view_of_pointee(Body& body, const Expr* cast, const Expr* index) {
  QualType type = cast->getType()->getPointeeType();
  body.validate(type);
  const Expr* origin = without_pointer_casts(cast);
  Pointer start = pointer(body, origin);
  Value* skipped = index != nullptr ? index_of(body, index) : nullptr;
  return view_through(body, origin, start, body.unit.types.size_of(type), skipped);
}

Bits view_of_cast(Body& body, const CastExpr& cast) {
  const Expr* operand = cast.getSubExpr();
  if (cast.getCastKind() != CK_LValueBitCast) {
    Bits bits = view(body, operand);
    return cast.getCastKind() == CK_NoOp ? bits : bits.after(base_offset_of(body, cast));
  }
  int64_t size = body.unit.types.size_of(cast.getType());
  if (size <= body.unit.types.size_of(operand->getType()))
    return is_view(body, operand) ? view(body, operand) : Bits{{place(body, operand)}, operand->getType()};
  body.refuse("this cast reaches past the end of its operand; cast a pointer into the array instead");
}

bool is_in_a_local(const Expr* expression) {
  expression = unwrap(expression)->IgnoreImpCasts();
  if (const Expr* whole = indexed_object(*expression)) return is_in_a_local(whole);
  if (const auto* access = dyn_cast<MemberExpr>(expression))
    return !access->isArrow() && !access->getMemberDecl()->getType()->isReferenceType() &&
           is_in_a_local(access->getBase());
  const auto* named = dyn_cast<DeclRefExpr>(expression);
  const auto* variable = named != nullptr ? dyn_cast<VarDecl>(named->getDecl()) : nullptr;
  return variable != nullptr && variable->hasLocalStorage() && !variable->getType()->isReferenceType();
}

}  // namespace

bool is_view(Body& body, const Expr* expression) {
  expression = unwrap(expression);
  if (!expression->isGLValue()) return false;
  if (follows_a_cast(body, expression)) return true;
  if (const Expr* whole = indexed_object(*expression)) return is_view(body, whole);
  if (const auto* access = dyn_cast<MemberExpr>(expression)) {
    const auto* member = dyn_cast<FieldDecl>(access->getMemberDecl());
    if (member == nullptr) return false;
    body.validate(body.unit.ast.getCanonicalTagType(member->getParent()));
    return body.unit.types.records.is_view(*member) ||
           (!access->isArrow() && is_view(body, access->getBase()));
  }
  if (const auto* named = dyn_cast<DeclRefExpr>(expression)) {
    const auto* binding = dyn_cast<BindingDecl>(named->getDecl());
    return binding != nullptr && !body.names.captures.contains(binding) &&
           is_view(body, binding->getBinding());
  }
  const auto* cast = dyn_cast<CastExpr>(expression);
  if (cast == nullptr) return false;
  switch (cast->getCastKind()) {
    case CK_LValueBitCast:
      return is_view(body, cast->getSubExpr()) ||
             body.unit.types.count_alike(cast->getSubExpr()->getType(), cast->getType(), body.here) == 0;
    case CK_NoOp:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase: return is_view(body, cast->getSubExpr());
    default: return false;
  }
}

Bits view(Body& body, const Expr* expression) {
  expression = unwrap(expression);
  At at(body, expression->getExprLoc());
  if (const auto* access = dyn_cast<MemberExpr>(expression)) {
    const auto& member = *cast<FieldDecl>(access->getMemberDecl());
    const Expr* object = access->getBase();
    if (access->isArrow() ? !changes_scalars(body, object) : !is_view(body, object))
      return view_of_member(body, access->isArrow() ? pointee(body, object) : place(body, object), member);
    Bits bits = access->isArrow() ? view_of_pointee(body, object, nullptr) : view(body, object);
    enter_member(body, bits, member);
    return bits;
  }
  if (const Expr* whole = indexed_object(*expression)) {
    Bits bits = view(body, whole);
    int64_t stride = 8 * body.unit.types.size_of(whole->getType());
    for (auto [index, length] : checked_indices(body, *expression))
      bits.steps.push_back({index, stride /= std::max<int64_t>(length, 1), length});
    return bits;
  }
  if (const Expr* followed = followed_pointer(expression)) {
    const auto* indexed = dyn_cast<ArraySubscriptExpr>(expression);
    return view_of_pointee(body, followed, indexed != nullptr ? indexed->getIdx() : nullptr);
  }
  if (const auto* named = dyn_cast<DeclRefExpr>(expression))
    return view(body, cast<BindingDecl>(named->getDecl())->getBinding());
  return view_of_cast(body, *cast<CastExpr>(expression));
}

Bits view_of_member(Body& body, Value* object, const FieldDecl& member) {
  Bits bits{{object}, body.unit.ast.getCanonicalTagType(member.getParent())};
  enter_member(body, bits, member);
  return bits;
}

void enter_member(Body& body, Bits& bits, const FieldDecl& member) {
  if (member.getType()->isReferenceType()) body.refuse("a reference cannot lie in memory of another type");
  bits.first += static_cast<int64_t>(body.unit.ast.getFieldOffset(&member));
  bits.width = member.isBitField() ? member.getBitWidthValue() : 0;
}

Bits view_through(Body& body, const Expr* pointer_to_data, Pointer start, int64_t bytes, Value* skipped) {
  ir::Builder& b = body.b;
  Bits bits{{}, pointer_to_data->getType()->getPointeeType()};
  int64_t size = item_size(body, pointer_to_data->getType()), count = (bytes + size - 1) / size;
  limit_reinterpreted_bytes(body, bytes);
  ir::Int first(b, b.word(0));
  if (skipped != nullptr && bytes != 0) {
    if (bytes % size != 0 && size % bytes != 0)
      body.refuse("to index through this cast, the size of one type must be a multiple of the other's");
    int64_t ratio = std::max<int64_t>(size / bytes, 1);
    // Unsigned, so that a negative index is out of bounds.
    ir::Word index(b, skipped);
    first = ir::Int(index / ratio) * count;
    if (ratio > 1)
      bits.steps.push_back({skipped->is_constant() ? b.word(static_cast<int64_t>(skipped->bits) % ratio)
                                                   : (index % ratio).value(),
                            8 * bytes, ratio});
  }
  for (int64_t k = 0; k < count; ++k)
    bits.objects.push_back(follow(body, *pointer_to_data, start, first + k));
  return bits;
}

bool try_assign_to_view(Body& body, const Expr& expression) {
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&expression);
  if (call == nullptr || call->getOperator() != OO_Equal || call->getDirectCallee() == nullptr ||
      !call->getDirectCallee()->isTrivial() || !is_view(body, call->getArg(0)))
    return false;
  Value* source = readable_place(body, call->getArg(1));
  write_object(body, view(body, call->getArg(0)), source, call->getArg(0)->getType());
  return true;
}

Value* readable_place(Body& body, const Expr* expression) {
  if (!is_view(body, expression)) return place(body, expression);
  Bits bits = view(body, expression);
  Value* copy = body.memory.allocate(expression->getType(), body.here);
  read_object(body, bits, copy, expression->getType());
  return copy;
}

bool may_take_a_copy(Body& body, const FunctionDecl& callee, llvm::ArrayRef<const Expr*> operands,
                     const Expr& own) {
  Types& types = body.unit.types;
  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  QualType made =
      isa<CXXConstructorDecl>(callee) ? method->getFunctionObjectParameterType() : callee.getReturnType();
  if (!own.getType().isConstQualified() || (!made->isReferenceType() && types.holds_references(made)))
    return false;
  // The user's own function may write to a field by its name.
  if (!callee.isTrivial() && !body.unit.is_library(callee.getLocation()) && !is_in_a_local(&own))
    return false;
  return callee.isTrivial() || llvm::all_of(operands, [&](const Expr* each) {
           QualType type = each->getType();
           const CXXRecordDecl* record = type->getAsCXXRecordDecl();
           bool may_hold_own = each->isLValue() && !type.isConstQualified();
           return !may_hold_own && !types.holds_references(type) &&
                  (record == nullptr || !record->isLambda());
         });
}

Value* lasting_place(Body& body, const Expr* expression) {
  int before = body.lent_copies;
  Value* named = place(body, expression);
  if (body.lent_copies != before && !isa<MaterializeTemporaryExpr>(unwrap(expression)->IgnoreImpCasts()))
    body.refuse(
        "this reference may name a member that lies in memory of another type; keep the value instead");
  return named;
}

void refuse_reference_to_view(const Body& body, const Expr& expression) {
  std::string name = body.unit.is_library(expression.getExprLoc())
                         ? body.unit.name_of(&body.owner) + "' refers to a member that"
                         : body.unit.text_of(expression) + "'";
  body.refuse("'" + name +
              " lies in memory of another type, so it can only be read and assigned; copy it to a local, "
              "or make it its union's first member");
}

}  // namespace tic::compiler
