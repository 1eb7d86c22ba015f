#include "compiler/frontend/bodies/bits.h"

#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

void refuse_reference(const Body& body, ir::Type type) {
  if (type.is_ref()) body.refuse("a pointer or a reference has no bits in kernels; copy it as its own type");
}

passes::BitSpan span_of(Body& body, const Bits& bits, ir::Type type, bool is_signed) {
  refuse_reference(body, type);
  int64_t width = bits.width != 0 ? std::min<int64_t>(bits.width, 8 * type.bytes()) : 8 * type.bytes();
  // The library's own work on bits comes with rules for its derivatives.
  bool marks_floats = body.unit.module.options.has_gradients != 0 &&
                      (body.b.location || body.owner.getNameAsString() == "bit_cast");
  passes::BitSpan span{body.b, type, width, is_signed, marks_floats};
  int64_t size = body.unit.types.size_of(bits.stored), end = (bits.first + width + 7) / 8;
  for (auto [k, object] : llvm::enumerate(bits.objects)) {
    int64_t start = static_cast<int64_t>(k) * size;
    for (auto [offset, held] :
         body.unit.types.scalars_in(bits.stored, body.here, bits.first / 8 - start, end - start)) {
      if (held.is_ref() && bits.width != 0) continue;
      refuse_reference(body, held);
      span.pieces.push_back({body.b.member(object, offset), held, 8 * (start + offset) - bits.first});
    }
  }
  return span;
}

Value* as_stored(Body& body, const Bits& bits, Value* value, bool is_signed) {
  if (bits.width == 0 || value->type.is_bool()) return value;
  return passes::cut_to({body.b, value}, bits.width, is_signed);
}

// The access of a member that the lvalue comes down to, if any.
const MemberExpr* member_access(const Body& body, const Expr* expression) {
  expression = unwrap(expression);
  if (const auto* cast = dyn_cast<CastExpr>(expression))
    return cast->getCastKind() == CK_NoOp ? member_access(body, cast->getSubExpr()) : nullptr;
  const auto* named = dyn_cast<DeclRefExpr>(expression);
  const auto* binding = named != nullptr ? dyn_cast<BindingDecl>(named->getDecl()) : nullptr;
  if (binding != nullptr && !body.names.captures.contains(binding))
    return member_access(body, binding->getBinding());
  return dyn_cast<MemberExpr>(expression);
}

}  // namespace

void limit_reinterpreted_bytes(const Body& body, int64_t bytes) {
  constexpr int64_t max_bytes = 4096;
  if (bytes > max_bytes)
    body.refuse("at most " + std::to_string(max_bytes) +
                " bytes can be taken as another type; convert the parts in a loop");
}

bool is_bit_field(const Body& body, const Expr* expression) {
  const MemberExpr* access = expression->isGLValue() ? member_access(body, expression) : nullptr;
  const auto* member = access != nullptr ? dyn_cast<FieldDecl>(access->getMemberDecl()) : nullptr;
  return member != nullptr && member->isBitField();
}

Bits bit_field(Body& body, const Expr* expression) {
  const MemberExpr& access = *member_access(body, expression);
  At at(body, access.getExprLoc());
  Value* object = access.isArrow() ? pointee(body, access.getBase()) : place(body, access.getBase());
  return bit_field_of(body, object, *cast<FieldDecl>(access.getMemberDecl()));
}

Bits bit_field_of(Body& body, Value* object, const FieldDecl& member) {
  QualType parent = body.unit.ast.getCanonicalTagType(member.getParent());
  body.validate(parent);
  return {{object},
          parent,
          static_cast<int64_t>(body.unit.ast.getFieldOffset(&member)),
          member.getBitWidthValue()};
}

Value* read_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed) {
  return span_of(body, bits, type, is_signed).read();
}

Value* write_bits(Body& body, const Bits& bits, Value* value, bool is_signed) {
  span_of(body, bits, value->type, is_signed).write(value, body.nesting != Nesting::serial);
  return as_stored(body, bits, value, is_signed);
}

Update update_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed,
                   const passes::Change& change) {
  Value* before = span_of(body, bits, type, is_signed).update(body.nesting != Nesting::serial, change);
  return {nullptr, before, as_stored(body, bits, change(before), is_signed)};
}

void lower_bit_cast(Body& body, Value* target, const BuiltinBitCastExpr& source) {
  QualType stored = source.getSubExpr()->getType(), type = source.getType();
  Bits bits{{place(body, source.getSubExpr())}, stored};
  for (QualType each : {stored, type}) body.unit.types.describe(each, body.here, "each side of a bit_cast");
  limit_reinterpreted_bytes(body, body.unit.types.size_of(type));
  for (auto [offset, scalar] : body.unit.types.scalars_in(type, body.here))
    body.b.store(body.b.member(target, offset), read_bits(body, bits.after(offset), scalar));
}

}  // namespace tic::compiler
