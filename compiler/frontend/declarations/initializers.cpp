#include "compiler/frontend/declarations/initializers.h"

#include "compiler/frontend/clang/settings.h"
#include "compiler/frontend/clang/unwrap.h"
#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

class Walk {
 public:
  Walk(Unit& unit, llvm::function_ref<void(const GlobalPart&)> visit) : unit(unit), visit(visit) {}

  void descend(GlobalPart object) {
    Types::Contents contents = unit.types.contents_of(object.type);
    if (!contents.fields && !contents.textures && !contents.settings) return;
    const Expr*& value = object.initializer.expression;
    if (value == nullptr) refuse(object);
    // Each extent is worked out alone, so none would see what another had changed.
    if (value->HasSideEffects(unit.ast, false))
      unit.refuse(value->getExprLoc(), "the initialiser of '" + object.name + "' must not change anything");
    if (is_setting(object.type)) return visit(object);

    value = unwrap(value);
    while (isa<CastExpr>(value) && value->isPRValue()) value = unwrap(cast<CastExpr>(value)->getSubExpr());
    const auto* call = dyn_cast<CXXConstructExpr>(value);
    if (call != nullptr && !call->getConstructor()->isCopyOrMoveConstructor()) {
      if (object.type->isArrayType()) return from_list(object, {}, call);
      return is_storage(object.type) ? visit(object) : from_constructor(object, *call);
    }
    if (const auto* list = dyn_cast<InitListExpr>(value))
      return from_list(object, list->inits(), list->getArrayFiller());
    if (const auto* list = dyn_cast<CXXParenListInitExpr>(value))
      return from_list(object, list->getInitExprs(), list->getArrayFiller());
    refuse(object);
  }

 private:
  [[noreturn]] void refuse(const GlobalPart& object) const {
    unit.refuse(object.initializer.global->getLocation(),
                "'" + object.name +
                    "' depends on settings, so it must be made by braces, or by a constructor with an empty "
                    "body, and not be copied or returned by a function");
  }

  void descend_into(const GlobalPart& object, const Subobject& part, Initializer initializer) {
    if (const auto* defaulted = dyn_cast<CXXDefaultInitExpr>(initializer.expression)) {
      initializer.expression = defaulted->getExpr();
      initializer.self = object.offset;
    }
    descend({part.type, object.offset + part.offset, part.name_in(object.name),
             part.member != nullptr ? part.member->getLocation() : object.declared, initializer});
  }

  void from_list(const GlobalPart& object, llvm::ArrayRef<Expr*> values, const Expr* filler) {
    if (object.type->isRecordType()) {
      for (auto [part, value] : llvm::zip(unit.types.subobjects(object.type), values))
        descend_into(object, part, object.initializer.with(value));
      return;
    }
    auto [element, count] = unit.types.elements(object.type);
    for (int64_t k = 0; k < count; ++k)
      descend({element, object.offset + k * unit.types.size_of(element),
               object.name + "[" + std::to_string(k) + "]", object.declared,
               object.initializer.with(k < std::ssize(values) ? values[k] : filler)});
  }

  void from_constructor(const GlobalPart& object, const CXXConstructExpr& call) {
    const auto* constructor = cast_or_null<CXXConstructorDecl>(call.getConstructor()->getDefinition());
    if (constructor == nullptr || !constructor->hasTrivialBody()) refuse(object);
    Initializer inside = object.initializer;
    inside.calls.push_back({&call, std::exchange(inside.self, object.offset)});
    for (const CXXCtorInitializer* each : constructor->inits())
      descend_into(object, unit.types.initialized_by(*constructor, *each), inside.with(each->getInit()));
  }

  Unit& unit;
  llvm::function_ref<void(const GlobalPart&)> visit;
};

}  // namespace

std::optional<APValue> Initializer::constant() const {
  ASTContext& ast = global->getASTContext();
  APValue value;
  if (expression->isCXX11ConstantExpr(ast, &value)) return value;
  if (calls.empty()) return std::nullopt;
  const Call& call = calls.back();
  Initializer outer{global, call.expression, call.self, {calls.begin(), calls.end() - 1}};
  std::vector<const Expr*> arguments;
  for (const Expr* argument : call.expression->arguments()) {
    std::optional<APValue> known = argument->isPRValue() ? outer.with(argument).constant() : std::nullopt;
    arguments.push_back(known ? ConstantExpr::Create(ast, const_cast<Expr*>(argument), *known) : argument);
  }
  const FunctionDecl* constructor = call.expression->getConstructor()->getDefinition();
  if (expression->EvaluateWithSubstitution(value, ast, constructor, arguments)) return value;
  return std::nullopt;
}

void for_each_part(Unit& unit, const VarDecl& global, llvm::function_ref<void(const GlobalPart&)> visit) {
  Walk(unit, visit)
      .descend({global.getType(),
                0,
                unit.name_of(&global),
                global.getLocation(),
                {&global, global.getAnyInitializer()}});
}

}  // namespace tic::compiler
