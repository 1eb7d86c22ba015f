#include "compiler/frontend/declarations/constants.h"

#include <llvm/ADT/ScopeExit.h>

#include <cstring>

#include "compiler/frontend/bodies/memory.h"
#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr int64_t max_table_bytes = 4 << 20;

void set_bit_field(uint8_t* object, const FieldDecl& member, uint64_t bits) {
  uint64_t first = member.getASTContext().getFieldOffset(&member);
  for (uint64_t k = 0; k < std::min(member.getBitWidthValue(), 64U); ++k)
    object[(first + k) / 8] |= (bits >> k & 1) << (first + k) % 8;
}

}  // namespace

const APValue& array_element(const APValue& array, int64_t index) {
  return index < array.getArrayInitializedElts() ? array.getArrayInitializedElt(index)
                                                 : array.getArrayFiller();
}

uint64_t bits_of(const APValue& number) {
  return number.isInt() ? number.getInt().getZExtValue() : number.getFloat().bitcastToAPInt().getZExtValue();
}

const APValue& Constants::value_of(const VarDecl& variable, SourceLocation use) {
  const VarDecl* initialized = nullptr;
  const APValue* value =
      variable.getAnyInitializer(initialized) != nullptr ? initialized->evaluateValue() : nullptr;
  // Clang also folds what is not a constant expression, by rules other than the language's.
  if (value == nullptr || (initialized->hasGlobalStorage() && !initialized->hasConstantInitialization()))
    unit.refuse(use, "the initial value of '" + variable.getNameAsString() +
                         "' must be a constant expression; make what it depends on 'constexpr'");
  return *value;
}

void Constants::for_each_leaf(const Leaf& object, llvm::function_ref<void(const Leaf&)> visit) {
  const auto& [value, type, offset, name, bit_field] = object;
  if (!value.hasValue()) return;
  if (type->isArrayType()) {
    auto [element, count] = unit.types.elements(type);
    for (int64_t k = 0; k < count; ++k)
      for_each_leaf({array_element(value, k), element, offset + k * unit.types.size_of(element),
                     name + "[" + std::to_string(k) + "]"},
                    visit);
  } else if (type->isRecordType() && !is_storage(type)) {
    unsigned bases = 0;
    for (const Subobject& part : unit.types.subobjects(type))
      if (part.member == nullptr)
        for_each_leaf({value.getStructBase(bases++), part.type, offset + part.offset, name}, visit);
    for (const FieldDecl* member : type->getAsCXXRecordDecl()->fields()) {
      if (value.isUnion() && !declaresSameEntity(member, value.getUnionField())) continue;
      Leaf inner{value.isUnion() ? value.getUnionValue() : value.getStructField(member->getFieldIndex()),
                 member->getType(), offset + (member->isBitField() ? 0 : unit.types.offset_of(*member)),
                 name + "." + member->getNameAsString(), member->isBitField() ? member : nullptr};
      bool has_no_address = unit.types.records.is_opaque(*member) || unit.types.records.is_view(*member);
      for_each_leaf(inner, [&](const Leaf& leaf) {
        if (!has_no_address || !leaf.value.isLValue())
          visit(leaf);
        else if (!leaf.value.isNullPointer())
          unit.refuse(member->getLocation(),
                      "kernels see this pointer as bytes, so a constant can only make it null");
      });
    }
  } else {
    visit(object);
  }
}

ir::Value* Constants::address_of(ir::Builder& builder, const APValue& value, QualType type,
                                 SourceLocation use) {
  if (auto found = table_ids.find(&value); found != table_ids.end())
    return builder.make(ir::Op::table, ir::ref, {}, {found->second});
  unit.types.validate(type, use);
  int64_t size = unit.types.size_of(type);
  if (size > max_table_bytes)
    unit.refuse(use, "a constant can have at most " + std::to_string(max_table_bytes >> 20) +
                         " MiB; fill a Field from the host instead");
  if (llvm::is_contained(open, &value))
    unit.refuse(use, "these constants refer to each other in a cycle; link them by index");
  open.push_back(&value);
  llvm::scope_exit close([&] { open.pop_back(); });
  std::vector<uint8_t> bytes(size);
  std::vector<std::pair<int64_t, ir::Value*>> references;
  std::vector<std::pair<int64_t, Pointer>> pointers;
  for_each_leaf({value, type}, [&](const Leaf& leaf) {
    if (is_pointer(leaf.type))
      return void(pointers.emplace_back(leaf.offset, pointer(builder, leaf.value, use)));
    ir::Value* each = scalar(builder, leaf.value, leaf.type, use);
    if (each->type.is_ref())
      references.emplace_back(leaf.offset, each);
    else if (leaf.bit_field != nullptr)
      set_bit_field(&bytes[leaf.offset], *leaf.bit_field, each->bits);
    else
      std::memcpy(&bytes[leaf.offset], &each->bits, each->type.bytes());
  });
  if (references.empty() && pointers.empty() && !unit.types.holds_references(type)) {
    int id = table_ids[&value] = static_cast<int>(unit.module.tables.size());
    unit.module.tables.push_back(std::move(bytes));
    return builder.make(ir::Op::table, ir::ref, {}, {id});
  }
  ir::Value* copy = builder.local(size);
  for (auto [offset, held] : unit.types.scalars_in(type, use)) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], held.bytes());
    if (!held.is_ref()) builder.store(builder.member(copy, offset), builder.constant(held, bits));
  }
  for (auto [offset, each] : references) builder.store(builder.member(copy, offset), each);
  for (auto [offset, each] : pointers) each.store(builder, builder.member(copy, offset));
  return copy;
}

ir::Value* Constants::address_of_computed(ir::Builder& builder, APValue value, QualType type,
                                          SourceLocation use) {
  return address_of(builder, computed.emplace_back(std::move(value)), type, use);
}

ir::Value* Constants::address_of(ir::Builder& builder, const StringLiteral& text) {
  unit.module.tables.emplace_back(text.getBytes().begin(), text.getBytes().end())
      .resize(unit.types.size_of(text.getType()));
  return builder.make(ir::Op::table, ir::ref, {}, {std::ssize(unit.module.tables) - 1});
}

ir::Value* Constants::scalar(ir::Builder& builder, const APValue& value, QualType type, SourceLocation use) {
  ir::Type stored = unit.types.scalar(type, use);
  if (value.isInt() || value.isFloat()) return builder.constant(stored, bits_of(value));
  unit.types.validate(type, use);
  ir::Value* whole = base_of(builder, value, use);
  return builder.member(whole, value.getLValueOffset().getQuantity());
}

ir::Value* Constants::base_of(ir::Builder& builder, const APValue& value, SourceLocation use) {
  if (value.isLValue()) {
    APValue::LValueBase base = value.getLValueBase();
    const Expr* source = base.dyn_cast<const Expr*>();
    const auto* temporary = dyn_cast_or_null<MaterializeTemporaryExpr>(source);
    if (const auto* declaration = base.dyn_cast<const ValueDecl*>())
      return unit.globals.address_of(builder, *declaration, use);
    if (const auto* text = dyn_cast_or_null<StringLiteral>(source)) return address_of(builder, *text);
    if (temporary != nullptr && temporary->getType().isConstant(unit.ast) &&
        temporary->getStorageDuration() == SD_Static)
      return address_of(builder, *temporary->getOrCreateValue(false), temporary->getType(), use);
  }
  unit.refuse(use, "this constant must name a function, a field or another constant");
}

Pointer Constants::pointer(ir::Builder& builder, const APValue& value, SourceLocation use) {
  if (value.isLValue() && value.isNullPointer()) return Pointer::null(builder);
  ir::Value* whole = base_of(builder, value, use);
  if (!value.hasLValuePath()) unit.refuse(use, "this constant pointer must not be cast to another type");
  QualType type = value.getLValueBase().getType();
  int64_t position = 0, length = 1;
  for (APValue::LValuePathEntry step : value.getLValuePath()) {
    if (type->isArrayType()) {
      unit.types.validate(type, use);
      position = static_cast<int64_t>(step.getAsArrayIndex());
      std::tie(type, length) = unit.types.elements(type);
      continue;
    }
    const Decl* part = step.getAsBaseOrMember().getPointer();
    type = isa<FieldDecl>(part) ? cast<FieldDecl>(part)->getType()
                                : unit.ast.getCanonicalTagType(cast<TagDecl>(part));
    if (isa<FieldDecl>(part) && unit.types.records.is_view(*cast<FieldDecl>(part)))
      unit.refuse(use, "this constant points to a member that lies in memory of another type");
    position = 0;
    length = 1;
  }
  if (value.isLValueOnePastTheEnd()) position = length;
  int64_t size = unit.types.size_of(type), start = value.getLValueOffset().getQuantity() - position * size;
  return Pointer::into(builder, builder.member(whole, start), size, length, builder.word(position));
}

}  // namespace tic::compiler
