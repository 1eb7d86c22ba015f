#include "compiler/frontend/bodies/objects.h"

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/bodies/addresses.h"
#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/bits.h"
#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/scalars.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

// A union's one value is for its `chosen` member.
void construct_record(Body& body, Value* target, QualType type, llvm::ArrayRef<Expr*> values,
                      const FieldDecl* chosen) {
  llvm::SaveAndRestore opened(body.names.open_aggregate, target);
  body.validate(type);
  const CXXRecordDecl& record = *type->getAsCXXRecordDecl();
  // No bit is left to chance.
  if (record.isUnion() ||
      llvm::any_of(record.fields(), [](const FieldDecl* each) { return each->isBitField(); }))
    body.memory.zero(target, type);
  for (const Subobject& part : body.unit.types.subobjects(type))
    if (part.member == nullptr && !values.empty())
      initialize(body, body.b.member(target, part.offset), part.type, values.consume_front());
  for (const FieldDecl* member : record.fields())
    if (!values.empty() && (record.isUnion() ? member == chosen : !member->isUnnamedBitField()))
      initialize_member(body, target, {member}, values.consume_front());
}

// Each standard library has a pointer and then a count.
void construct_initializer_list(Body& body, Value* target, const CXXStdInitializerListExpr& source) {
  std::vector<Subobject> parts = body.unit.types.subobjects(source.getType());
  Pointer items = address_of_array(body, source.getSubExpr());
  items.store(body.b, body.b.member(target, parts[0].offset));
  body.b.store(body.b.member(target, parts[1].offset),
               body.b.resize(items.length, body.scalar_type(parts[1].type), false));
}

bool is_all_null(const Expr* value, ASTContext& ast) {
  if (const auto* defaulted = dyn_cast<CXXDefaultInitExpr>(value))
    return is_all_null(defaulted->getExpr(), ast);
  if (const auto* list = dyn_cast<InitListExpr>(value))
    return llvm::all_of(list->inits(), [&](const Expr* each) { return is_all_null(each, ast); });
  return isa<ImplicitValueInitExpr>(value) || value->IgnoreParenImpCasts()->isNullPointerConstant(
                                                  ast, Expr::NPC_NeverValueDependent) != Expr::NPCK_NotNull;
}

void construct_from_list(Body& body, Value* target, QualType type, llvm::ArrayRef<Expr*> values,
                         const Expr* filler, const FieldDecl* chosen = nullptr) {
  if (type->isRecordType()) return construct_record(body, target, type, values, chosen);
  QualType element = body.unit.types.elements(type).first;
  // The elements that the list leaves out may come first, if they are constants.
  if (filler != nullptr && body.memory.is_worth_spreading(type)) {
    if (isa<ImplicitValueInitExpr>(filler)) {
      body.memory.zero(target, type);
      filler = nullptr;
    } else if (!element->isArrayType() && filler->isEvaluatable(body.unit.ast)) {
      body.memory.spread_over(target, type, [&](Value* each, QualType) {
        body.cleanups.full_expression([&] { initialize(body, each, element, filler); });
      });
      filler = nullptr;
    }
  }
  for (auto [k, value] : llvm::enumerate(values))
    initialize(body, body.memory.element(target, type, body.b.word(k)), element, value);
  if (filler == nullptr) return;
  body.memory.for_each_index(type, std::ssize(values), [&](Value* index) {
    body.cleanups.full_expression(
        [&] { initialize(body, body.memory.element(target, type, index), element, filler); });
  });
}

void call_constructor(Body& body, Value* target, QualType type, const CXXConstructExpr& source) {
  Unit& unit = body.unit;
  if (body.memory.is_worth_spreading(type) &&
      (source.getConstructor()->isTrivial() || source.isEvaluatable(unit.ast))) {
    return body.memory.spread_over(target, type, [&](Value* element, QualType inner) {
      body.cleanups.full_expression([&] { call_constructor(body, element, inner, source); });
    });
  }
  if (type->isArrayType()) {
    return body.memory.for_each_index(type, 0, [&](Value* index) {
      body.cleanups.full_expression([&] {
        call_constructor(body, body.memory.element(target, type, index), unit.types.elements(type).first,
                         source);
      });
    });
  }
  const CXXConstructorDecl* constructor = source.getConstructor();
  if (constructor->isTrivial() && constructor->isCopyOrMoveConstructor())
    return body.memory.copy(target, place(body, source.getArg(0)), type);
  if (kind_of(type) == LibraryKind::texture)
    body.refuse(
        "a texture with extents must be a global; declare it outside the function, or take it as a "
        "parameter");
  // Such as the tag, made from a null pointer, that stands for the 0 in `a <=> b < 0`.
  if (constructor->getParent()->isEmpty() && source.isCXX11ConstantExpr(unit.ast)) return;
  ir::Values arguments{target};
  for (const Expr* each : source.arguments()) arguments.push_back(argument(body, each));
  // Members that a constructor leaves alone start at zero. The library's constructors leave none.
  if (constructor->isTrivial() || source.requiresZeroInitialization() ||
      !unit.is_library(constructor->getLocation()))
    body.memory.zero(target, type);
  if (!constructor->isTrivial()) emit_call(body, *constructor, arguments);
}

void compare_three_way(Body& body, Value* target, const BinaryOperator& source) {
  const ComparisonCategoryInfo& category = body.unit.ast.CompCategories.getInfoForType(source.getType());
  ir::Type stored = body.scalar_type(category.Record->field_begin()->getType());
  auto code = [&](const auto* outcome) {
    return body.b.constant(stored, outcome->getIntValue().getExtValue());
  };
  bool has_pointers = is_pointer(source.getLHS()->getType());
  QualType compared = has_pointers ? body.unit.ast.IntTy : source.getLHS()->getType();
  auto [left, right] = has_pointers ? order_of_pointers(body, source)
                                    : std::pair{scalar(body, source.getLHS()), scalar(body, source.getRHS())};
  Value* result = code(category.isPartial() ? category.getUnordered() : category.getGreater());
  for (auto [kind, outcome] : {std::pair(BO_GT, category.getGreater()), std::pair(BO_LT, category.getLess()),
                               std::pair(BO_EQ, category.getEqualOrEquiv())})
    result = body.b.select(arithmetic(body, kind, left, right, compared), code(outcome), result);
  body.b.store(target, result);
}

void construct(Body& body, Value* target, const Expr* expression) {
  expression = unwrap(expression);
  At at(body, expression->getExprLoc());
  QualType type = expression->getType();
  if (is_pointer(type)) return pointer(body, expression).store(body.b, target);
  if (expression->isGLValue() || isa<StringLiteral>(expression))
    return body.memory.copy(target, place(body, expression), type);
  if (const auto* list = dyn_cast<CXXStdInitializerListExpr>(expression))
    return construct_initializer_list(body, target, *list);
  if (const auto* known = dyn_cast<ConstantExpr>(expression))
    return body.memory.copy(
        target, body.unit.constants.address_of_computed(body.b, known->getAPValueResult(), type, body.here),
        type);
  if (const auto* constructed = dyn_cast<CXXConstructExpr>(expression))
    return call_constructor(body, target, type, *constructed);
  if (const auto* list = dyn_cast<InitListExpr>(expression))
    return construct_from_list(body, target, type, list->inits(), list->getArrayFiller(),
                               list->getInitializedFieldInUnion());
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(expression))
    return construct_from_list(body, target, type, list->getInitExprs(), list->getArrayFiller(),
                               list->getInitializedFieldInUnion());
  if (const auto* lambda = dyn_cast<LambdaExpr>(expression))
    return construct_from_list(body, target, type, {lambda->capture_init_begin(), lambda->capture_init_end()},
                               nullptr);
  if (isa<ImplicitValueInitExpr>(expression)) return body.memory.zero(target, type);
  if (const auto* bits = dyn_cast<BuiltinBitCastExpr>(expression)) return lower_bit_cast(body, target, *bits);
  if (const auto* cast = dyn_cast<CastExpr>(expression)) return construct(body, target, cast->getSubExpr());
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) {
    if (!binary->isCommaOp()) return compare_three_way(body, target, *binary);
    discard(body, binary->getLHS());
    return construct(body, target, binary->getRHS());
  }
  if (const auto* called = dyn_cast<CallExpr>(expression)) {
    call(body, *called, target);
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
    choose(body, *choice, [&](const Expr* arm) -> Value* {
      construct(body, target, arm);
      return nullptr;
    });
  } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(expression)) {
    emit_call(body, *inherited->getConstructor(), ir::joined({target}, body.names.passed));
  } else if (const auto* each = dyn_cast<ArrayInitLoopExpr>(expression)) {
    Value* from = place(body, each->getCommonExpr()->getSourceExpr());
    body.names.opaque_values[each->getCommonExpr()] = from;
    body.memory.for_each_index(type, 0, [&](Value* index) {
      llvm::SaveAndRestore current(body.names.array_init_index, index);
      body.cleanups.full_expression([&] {
        initialize(body, body.memory.element(target, type, index), body.unit.types.elements(type).first,
                   each->getSubExpr());
      });
    });
  } else {
    body.refuse_unsupported(*expression);
  }
}

}  // namespace

void initialize(Body& body, Value* target, QualType type, const Expr* value) {
  if (const auto* defaulted = dyn_cast<CXXDefaultInitExpr>(value)) {
    llvm::SaveAndRestore meaning_of_this(body.names.default_this, body.names.open_aggregate);
    return initialize(body, target, type, defaulted->getExpr());
  }
  if (is_aggregate(type))
    construct(body, target, value);
  else
    body.b.store(target, type->isReferenceType() ? place(body, value) : scalar(body, value));
}

void initialize_member(Body& body, Value* object, llvm::ArrayRef<const FieldDecl*> path, const Expr* value) {
  const RecordStorage& records = body.unit.types.records;
  const FieldDecl& last = *path.back();
  for (const FieldDecl* member : path.drop_back()) object = member_slot(body, object, *member);
  QualType type = records.stored_type(last);
  if (last.isBitField()) {
    Value* initial = body.memory.allocate(type, body.here);
    initialize(body, initial, type, value);
    write_bits(body, bit_field_of(body, object, last), body.b.load(body.scalar_type(type), initial));
    return;
  }
  Value* home = member_slot(body, object, last);
  if (records.is_opaque(last) || last.getType()->isVectorType()) {
    if (!is_all_null(value, body.unit.ast)) {
      body.validate(last.getType());
      body.refuse_opaque(last);
    }
    body.memory.zero(home, type);
  } else if (type->isReferenceType() && last.getType()->isPointerType()) {
    body.b.store(home, this_object(body));
  } else {
    initialize(body, home, type, value);
  }
}

Value* temporary(Body& body, const Expr* value, bool outlives_expression) {
  QualType type = value->getType();
  return body.cleanups.add_temporary(type, outlives_expression,
                                     [&](Value* target) { initialize(body, target, type, value); });
}

void discard(Body& body, const Expr* expression) {
  expression = unwrap(expression);
  if (try_update(body, *expression)) return;
  const auto* binary = dyn_cast<BinaryOperator>(expression);
  const auto* choice = dyn_cast<ConditionalOperator>(expression);
  // What these three give may be a bit-field, which has no place.
  if (binary != nullptr && binary->isCommaOp()) {
    discard(body, binary->getLHS());
    discard(body, binary->getRHS());
  } else if (choice != nullptr && choice->isGLValue()) {
    choose(body, *choice, [&](const Expr* arm) -> Value* {
      discard(body, arm);
      return nullptr;
    });
  } else if (is_bit_field(body, expression))
    bit_field(body, expression);
  else if (expression->isGLValue() || is_aggregate(expression->getType()))
    place(body, expression);
  else
    scalar(body, expression);
}

}  // namespace tic::compiler
