#include "compiler/frontend/declarations/constants.h"

#include <llvm/ADT/ScopeExit.h>

#include <cstring>

#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr int64_t max_table_bytes = 4 << 20;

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
  const auto& [value, type, offset, name] = object;
  if (!value.hasValue()) return;
  if (type->isArrayType()) {
    auto [element, count] = unit.types.elements(type);
    for (int64_t k = 0; k < count; ++k)
      for_each_leaf({array_element(value, k), element, offset + k * unit.types.size_of(element),
                     name + "[" + std::to_string(k) + "]"},
                    visit);
  } else if (type->isRecordType() && !is_storage(type)) {
    unsigned bases = 0;
    for (const Subobject& part : unit.types.subobjects(type)) {
      const APValue& inner = part.member == nullptr ? value.getStructBase(bases++)
                                                    : value.getStructField(part.member->getFieldIndex());
      for_each_leaf({inner, part.type, offset + part.offset, part.name_in(name)}, visit);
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
  std::vector<std::pair<int64_t, ir::Value*>> scalars;
  for_each_leaf({value, type}, [&](const Leaf& leaf) {
    scalars.emplace_back(leaf.offset, scalar(builder, leaf.value, leaf.type, use));
  });
  if (llvm::any_of(scalars, [](const auto& each) { return each.second->type.is_ref(); })) {
    ir::Value* copy = builder.local(size);
    for (auto [offset, each] : scalars) builder.store(builder.member(copy, offset), each);
    return copy;
  }
  int id = table_ids[&value] = static_cast<int>(unit.module.tables.size());
  std::vector<uint8_t>& bytes = unit.module.tables.emplace_back(size);
  for (auto [offset, each] : scalars) std::memcpy(&bytes[offset], &each->bits, each->type.bytes());
  return builder.make(ir::Op::table, ir::ref, {}, {id});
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
  if (value.isLValue()) {
    APValue::LValueBase base = value.getLValueBase();
    const auto* temporary = dyn_cast_or_null<MaterializeTemporaryExpr>(base.dyn_cast<const Expr*>());
    ir::Value* whole = nullptr;
    if (const auto* declaration = base.dyn_cast<const ValueDecl*>())
      whole = unit.globals.address_of(builder, *declaration, use);
    else if (temporary != nullptr && temporary->getType().isConstQualified() &&
             temporary->getStorageDuration() == SD_Static)
      whole = address_of(builder, *temporary->getOrCreateValue(false), temporary->getType(), use);
    if (whole != nullptr) return builder.member(whole, value.getLValueOffset().getQuantity());
  }
  unit.refuse(use, "this constant must name a function, a field or another constant");
}

}  // namespace tic::compiler
