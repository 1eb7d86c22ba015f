// The lives of objects: initialisation, temporaries and destruction.
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/function.h"
#include "passes/gradients/marks.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;

void FunctionLowering::initialize(Value* target, QualType type, const Expr* value) {
  if (const auto* defaulted = dyn_cast<CXXDefaultInitExpr>(value)) {
    llvm::SaveAndRestore meaning_of_this(default_this, open_aggregate);
    return initialize(target, type, defaulted->getExpr());
  }
  if (is_aggregate(type))
    construct(target, value);
  else
    b.store(target, type->isReferenceType() ? place(value) : scalar(value));
}

void FunctionLowering::construct(Value* target, const Expr* expression) {
  expression = unwrap(expression);
  At at(*this, expression->getExprLoc());
  QualType type = expression->getType();
  if (expression->isGLValue() || isa<StringLiteral>(expression))
    return memory.copy(target, place(expression), type);
  if (const auto* known = dyn_cast<ConstantExpr>(expression)) {
    from_constant(known->getAPValueResult(), type, target);
    return;
  }
  if (const auto* constructed = dyn_cast<CXXConstructExpr>(expression))
    return call_constructor(target, type, *constructed);
  if (const auto* list = dyn_cast<InitListExpr>(expression))
    return construct_from_list(target, type, list->inits(), list->getArrayFiller());
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(expression))
    return construct_from_list(target, type, list->getInitExprs(), list->getArrayFiller());
  if (const auto* lambda = dyn_cast<LambdaExpr>(expression))
    return construct_from_list(target, type, {lambda->capture_init_begin(), lambda->capture_init_end()},
                               nullptr);
  if (isa<ImplicitValueInitExpr>(expression)) return memory.zero(target, type);
  if (const auto* bits = dyn_cast<BuiltinBitCastExpr>(expression)) return reinterpret(target, *bits);
  if (const auto* cast = dyn_cast<CastExpr>(expression)) return construct(target, cast->getSubExpr());
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) {
    if (!binary->isCommaOp()) return compare_three_way(target, *binary);
    discard(binary->getLHS());
    return construct(target, binary->getRHS());
  }
  if (const auto* called = dyn_cast<CallExpr>(expression)) {
    call(*called, target);
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
    choose(*choice, [&](const Expr* arm) -> Value* {
      construct(target, arm);
      return nullptr;
    });
  } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(expression)) {
    emit_call(inherited->getConstructor(), nullptr, ir::joined({target}, passed), unit.ast.VoidTy);
  } else if (const auto* each = dyn_cast<ArrayInitLoopExpr>(expression)) {
    Value* from = place(each->getCommonExpr()->getSourceExpr());
    opaque_values[each->getCommonExpr()] = from;
    memory.for_each_index(type, 0, [&](Value* index) {
      llvm::SaveAndRestore current(array_init_index, index);
      full_expression([&] {
        initialize(memory.element(target, type, index), unit.types.elements(type).first, each->getSubExpr());
      });
    });
  } else {
    refuse_unsupported(*expression);
  }
}

void FunctionLowering::construct_from_list(Value* target, QualType type, llvm::ArrayRef<Expr*> values,
                                           const Expr* filler) {
  if (type->isRecordType()) {
    llvm::SaveAndRestore opened(open_aggregate, target);
    for (auto [part, value] : llvm::zip(unit.types.subobjects(type), values))
      initialize(b.member(target, part.offset), part.type, value);
    return;
  }
  QualType element = unit.types.elements(type).first;
  for (auto [k, value] : llvm::enumerate(values))
    initialize(memory.element(target, type, b.word(k)), element, value);
  if (filler == nullptr) return;
  memory.for_each_index(type, std::ssize(values), [&](Value* index) {
    full_expression([&] { initialize(memory.element(target, type, index), element, filler); });
  });
}

void FunctionLowering::call_constructor(Value* target, QualType type, const CXXConstructExpr& source) {
  if (type->isArrayType()) {
    return memory.for_each_index(type, 0, [&](Value* index) {
      full_expression([&] {
        call_constructor(memory.element(target, type, index), unit.types.elements(type).first, source);
      });
    });
  }
  const CXXConstructorDecl* constructor = source.getConstructor();
  if (constructor->isTrivial() && constructor->isCopyOrMoveConstructor())
    return memory.copy(target, place(source.getArg(0)), type);
  if (builtin_class(type) == "texture")
    refuse(
        "a texture with extents must be a global; declare it outside the function, or take it as a "
        "parameter");
  // Such as the tag, made from a null pointer, that stands for the 0 in `a <=> b < 0`.
  if (constructor->getParent()->isEmpty() && source.isCXX11ConstantExpr(unit.ast)) return;
  ir::Values arguments{target};
  for (const Expr* each : source.arguments()) arguments.push_back(argument(each));
  // Members that a constructor leaves alone start at zero. The library's constructors leave none.
  if (constructor->isTrivial() || source.requiresZeroInitialization() ||
      !unit.is_library(constructor->getLocation()))
    memory.zero(target, type);
  if (!constructor->isTrivial()) emit_call(constructor, nullptr, arguments, unit.ast.VoidTy);
}

void FunctionLowering::compare_three_way(Value* target, const BinaryOperator& source) {
  const ComparisonCategoryInfo& category = unit.ast.CompCategories.getInfoForType(source.getType());
  ir::Type stored = scalar_type(category.Record->field_begin()->getType());
  auto code = [&](const auto* outcome) { return b.constant(stored, outcome->getIntValue().getExtValue()); };
  Value* left = scalar(source.getLHS());
  Value* right = scalar(source.getRHS());
  Value* result = code(category.isPartial() ? category.getUnordered() : category.getGreater());
  for (auto [kind, outcome] : {std::pair(BO_GT, category.getGreater()), std::pair(BO_LT, category.getLess()),
                               std::pair(BO_EQ, category.getEqualOrEquiv())})
    result = b.select(arithmetic(kind, left, right, source.getLHS()->getType()), code(outcome), result);
  b.store(target, result);
}

// Builds each scalar of the result from the bits of the scalars that it overlaps.
void FunctionLowering::reinterpret(Value* target, const BuiltinBitCastExpr& source) {
  constexpr int64_t max_bytes = 4096;
  if (unit.types.size_of(source.getType()) > max_bytes)
    refuse("a bit_cast can convert at most " + std::to_string(max_bytes) +
           " bytes; convert the parts in a loop");
  Value* from = place(source.getSubExpr());
  for (QualType type : {source.getSubExpr()->getType(), source.getType()})
    unit.types.describe(type, here, "each side of a bit_cast");
  // The library's own work on bits comes with rules for its derivatives.
  bool is_watched = unit.uses_gradients && (b.location || definition.getNameAsString() == "bit_cast");
  auto pieces = unit.types.scalars_in(source.getSubExpr()->getType(), here);
  for (auto [offset, type] : unit.types.scalars_in(source.getType(), here)) {
    ir::Type integer = ir::integer_of_bytes(type.bytes());
    Value* bits = b.constant(integer, 0);
    for (auto [piece_offset, piece_type] : pieces) {
      if (piece_offset >= offset + type.bytes() || offset >= piece_offset + piece_type.bytes()) continue;
      Value* piece = b.load(piece_type, b.member(from, piece_offset));
      if (is_watched && piece_type.is_float()) piece = passes::add_mark(b, piece, passes::Mark::bits);
      piece = b.as_integer(piece);
      if (piece_offset < offset) piece = b.apply(Op::lshr, piece, 8 * (offset - piece_offset));
      piece = b.resize(piece, integer, false);
      bits = b.apply(Op::or_, bits, b.apply(Op::shl, piece, 8 * std::max<int64_t>(piece_offset - offset, 0)));
    }
    b.store(b.member(target, offset), type.is_bool() ? b.apply(Op::ne, bits, 0) : b.bitcast(bits, type));
  }
}

ir::Value* FunctionLowering::temporary(const Expr* value, bool outlives_expression) {
  QualType type = value->getType();
  Cleanup cleanup{.type = type};
  if (type.isDestructedType() && b.region != expression_region) {
    // Made in a branch but destroyed after it, so it is declared in front of the branch, with a flag.
    ir::Instruction* branch = expression_region->body.back();
    expression_region->body.pop_back();
    b.inside(*expression_region, [&] {
      cleanup = {memory.allocate(type, here), type, new_flag()};
      b.insert(*branch);
    });
    b.store(cleanup.constructed, b.truth(true));
  } else {
    cleanup.place = memory.allocate(type, here);
  }
  initialize(cleanup.place, type, value);
  if (type.isDestructedType()) (outlives_expression ? scope_cleanups : temporaries).push_back(cleanup);
  return cleanup.place;
}

void FunctionLowering::discard(const Expr* expression) {
  if (expression->isGLValue() || is_aggregate(expression->getType()))
    place(expression);
  else
    scalar(expression);
}

void FunctionLowering::full_expression(Action body) {
  llvm::SaveAndRestore began(expression_region, b.region);
  size_t depth = temporaries.size();
  body();
  run_cleanups(temporaries, depth);
  temporaries.resize(depth);
}

void FunctionLowering::run_cleanups(const std::vector<Cleanup>& stack, size_t depth) {
  for (size_t k = stack.size(); k-- > depth;) {
    const Cleanup& cleanup = stack[k];
    Value* constructed =
        cleanup.constructed != nullptr ? b.load(ir::boolean, cleanup.constructed) : b.truth(true);
    b.when(constructed, [&] { destroy(cleanup.place, cleanup.type); });
  }
}

void FunctionLowering::destroy(Value* object, QualType type) {
  if (!type.isDestructedType()) return;
  if (type->isRecordType()) {
    emit_call(type->getAsCXXRecordDecl()->getDestructor(), nullptr, {object}, unit.ast.VoidTy);
    return;
  }
  auto [element, count] = unit.types.elements(type);
  Value* last = b.word(count - 1);
  memory.for_each_index(type, 0, [&](Value* index) {
    destroy(memory.element(object, type, b.apply(Op::sub, last, index)), element);
  });
}

void FunctionLowering::destroy_subobjects(Value* object, QualType type) {
  std::vector<Subobject> parts = unit.types.subobjects(type);
  for (const Subobject& part : llvm::reverse(parts)) destroy(b.member(object, part.offset), part.type);
}

}  // namespace tic::compiler
