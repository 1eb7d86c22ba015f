#include "compiler/frontend/bodies/addresses.h"

#include <set>

#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/subscripts.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

constexpr int64_t max_member_run_bytes = 1024;

struct Items {
  Value* start;
  ir::Int position;
  int64_t length;
};

// In `&m[i][j]`, the items of all rows are one run.
Items items_around(Body& body, const Expr* item) {
  item = unwrap(item);
  const Expr* whole = indexed_object(*item);
  if (whole == nullptr) return {place(body, item), {body.b, body.b.word(0)}, 1};
  Items items = items_around(body, whole);
  for (auto [index, length] : indices_of(body, *item))
    items = {items.start, items.position * length + index, items.length * length};
  return items;
}

// As in `(&x)[i]`, a pointer to a member reaches its neighbours of the same type.
Pointer address_of_member(Body& body, const MemberExpr& access) {
  Types& types = body.unit.types;
  QualType type = access.getType();
  const auto* member = cast<FieldDecl>(access.getMemberDecl());
  int64_t size = types.size_of(type), offset = types.offset_of(*member);
  for (const MemberExpr* inner = &access; member->getParent()->isAnonymousStructOrUnion();) {
    inner = dyn_cast<MemberExpr>(inner->getBase()->IgnoreParenImpCasts());
    if (inner == nullptr || !isa<FieldDecl>(inner->getMemberDecl()) || types.records.is_view(*member) ||
        types.records.is_view(*cast<FieldDecl>(inner->getMemberDecl())))
      break;
    member = cast<FieldDecl>(inner->getMemberDecl());
    offset += types.offset_of(*member);
  }
  Value* own = place(body, &access);
  if (types.records.is_view(*member)) return Pointer::into(body.b, own, size, 1, body.b.word(0));
  QualType parent = body.unit.ast.getCanonicalTagType(member->getParent());
  std::set<int64_t> alike;
  if (is_aggregate(type)) {
    for (const Subobject& part : types.subobjects(parent))
      if (body.unit.ast.hasSameUnqualifiedType(part.type, type)) alike.insert(part.offset);
  } else {
    for (auto [at, scalar] :
         types.scalars_in(parent, body.here, offset - max_member_run_bytes, offset + max_member_run_bytes))
      if (scalar == body.scalar_type(type)) alike.insert(at);
  }
  int64_t before = 0, after = 0;
  while (size > 0 && alike.contains(offset - (before + 1) * size)) ++before;
  while (size > 0 && alike.contains(offset + (after + 1) * size)) ++after;
  return Pointer::into(body.b, body.b.member(own, -before * size), size, before + 1 + after,
                       body.b.word(before));
}

// For `m[0].x`, where `[]` is a function, gives `m` if it is nothing but items of the lvalue's type.
const Expr* owner_behind_calls(Body& body, const Expr* lvalue) {
  QualType item = lvalue->getType();
  const Expr* owner = nullptr;
  for (bool has_met_call = false; lvalue != nullptr;) {
    lvalue = unwrap(lvalue)->IgnoreImpCasts();
    QualType type = lvalue->getType();
    if (!lvalue->isLValue() || kind_of(type) != LibraryKind::none) break;
    if (has_met_call && type->isRecordType() && !lvalue->HasSideEffects(body.unit.ast) &&
        body.unit.types.count_alike(type, item, body.here) * body.unit.types.size_of(item) ==
            body.unit.types.size_of(type))
      owner = lvalue;
    const auto* access = dyn_cast<MemberExpr>(lvalue);
    const auto* method = dyn_cast<CXXMemberCallExpr>(lvalue);
    const auto* indexed = dyn_cast<CXXOperatorCallExpr>(lvalue);
    has_met_call |= isa<CallExpr>(lvalue) && indexed_object(*lvalue) == nullptr;
    lvalue = access != nullptr    ? access->getBase()
             : method != nullptr  ? method->getImplicitObjectArgument()
             : indexed != nullptr ? indexed->getArg(0)
                                  : indexed_object(*lvalue);
  }
  return owner;
}

// Lets a pointer reach all of `owner`, if it turns out to point there.
Pointer widened(Body& body, Pointer narrow, const Expr& owner, int64_t size) {
  ir::Builder& b = body.b;
  int64_t length = body.unit.types.size_of(owner.getType()) / size;
  Pointer wide = Pointer::into(b, place(body, &owner), size, length, b.word(0));
  ir::Word bytes(b, b.make(ir::Op::apart, ir::i32, {wide.window, narrow.window}));
  Value* is_inside = bytes < length * size;
  return {b.select(is_inside, wide.window, narrow.window),
          b.select(is_inside, bytes / size + narrow.position, narrow.position),
          b.select(is_inside, wide.length, narrow.length)};
}

Pointer address_as_written(Body& body, const Expr* lvalue) {
  lvalue = unwrap(lvalue);
  if (const auto* cast = dyn_cast<CastExpr>(lvalue); cast != nullptr && cast->getCastKind() == CK_NoOp)
    return address_as_written(body, cast->getSubExpr());
  if (const auto* unary = dyn_cast<UnaryOperator>(lvalue); unary != nullptr && unary->getOpcode() == UO_Deref)
    return pointer(body, unary->getSubExpr());
  body.validate(lvalue->getType());
  if (const auto* indexed = dyn_cast<ArraySubscriptExpr>(lvalue);
      indexed != nullptr && indexed_object(*lvalue) == nullptr) {
    Pointer moved = pointer(body, indexed->getBase());
    moved.position = ir::Int(body.b, moved.position) + index_of(body, indexed->getIdx());
    return moved;
  }
  if (const auto* access = dyn_cast<MemberExpr>(lvalue);
      access != nullptr && isa<FieldDecl>(access->getMemberDecl()) &&
      !access->getMemberDecl()->getType()->isReferenceType())
    return address_of_member(body, *access);
  Items items = items_around(body, lvalue);
  return Pointer::into(body.b, items.start, body.unit.types.size_of(lvalue->getType()), items.length,
                       items.position);
}

}  // namespace

Pointer address_of(Body& body, const Expr* lvalue) {
  Pointer narrow = address_as_written(body, lvalue);
  const Expr* owner = owner_behind_calls(body, lvalue);
  return owner != nullptr ? widened(body, narrow, *owner, body.unit.types.size_of(lvalue->getType()))
                          : narrow;
}

Pointer address_of_array(Body& body, const Expr* array) {
  QualType type = Types::array_type_of(*array);
  body.validate(type);
  auto [element, length] = body.unit.types.elements(type);
  return Pointer::into(body.b, place(body, array), body.unit.types.size_of(element), length, body.b.word(0));
}

}  // namespace tic::compiler
