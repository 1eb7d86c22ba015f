#include "compiler/frontend/clang/settings.h"

#include <clang/Sema/Sema.h>

#include "compiler/frontend/clang/library.h"

namespace tic::compiler {
using namespace clang;
namespace {

// Appends the code that runs when `code` does, other than its own children.
void append_reached(const Stmt& code, std::vector<const Stmt*>& reached) {
  const Decl* named = nullptr;
  if (const auto* reference = dyn_cast<DeclRefExpr>(&code)) named = reference->getDecl();
  if (const auto* access = dyn_cast<MemberExpr>(&code)) named = access->getMemberDecl();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&code)) named = construction->getConstructor();
  if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(&code)) named = inherited->getConstructor();
  if (const auto* defaulted = dyn_cast<CXXDefaultArgExpr>(&code)) reached.push_back(defaulted->getExpr());
  if (const auto* defaulted = dyn_cast<CXXDefaultInitExpr>(&code)) reached.push_back(defaulted->getExpr());
  if (const auto* list = dyn_cast<InitListExpr>(&code)) reached.push_back(list->getArrayFiller());
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(&code)) reached.push_back(list->getArrayFiller());
  if (const auto* binding = dyn_cast_or_null<BindingDecl>(named)) named = binding->getDecomposedDecl();
  if (const auto* variable = dyn_cast_or_null<VarDecl>(named); variable && !isa<ParmVarDecl>(variable))
    reached.push_back(variable->getAnyInitializer());
  const auto* function = dyn_cast_or_null<FunctionDecl>(named);
  if (function == nullptr || function->getDefinition() == nullptr) return;
  reached.push_back(function->getBody());
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function->getDefinition()))
    for (const CXXCtorInitializer* initializer : constructor->inits())
      reached.push_back(initializer->getInit());
}

const VarDecl* setting_named_by(const Stmt& code) {
  const ValueDecl* named = nullptr;
  if (const auto* reference = dyn_cast<DeclRefExpr>(&code)) named = reference->getDecl();
  if (const auto* access = dyn_cast<MemberExpr>(&code)) named = access->getMemberDecl();
  const auto* variable = dyn_cast_or_null<VarDecl>(named);
  return variable != nullptr && variable->hasGlobalStorage() && holds_settings(variable->getType()) ? variable
                                                                                                    : nullptr;
}

}  // namespace

bool is_setting(QualType type) {
  for (const Type* spelt = type.getTypePtr();;
       spelt = spelt->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr()) {
    if (const auto* alias = dyn_cast<TemplateSpecializationType>(spelt); alias && alias->isTypeAlias()) {
      const TemplateDecl* named = alias->getTemplateName().getAsTemplateDecl();
      if (named != nullptr && annotation_of(named->getTemplatedDecl()) == "setting") return true;
    } else if (!isa<TypedefType, UsingType, ParenType, AttributedType, MacroQualifiedType>(spelt)) {
      return false;
    }
  }
}

bool holds_settings(QualType type) {
  if (is_setting(type)) return true;
  if (const ArrayType* array = type->getAsArrayTypeUnsafe()) return holds_settings(array->getElementType());
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  // A lambda's members are copies.
  if (record == nullptr || !record->hasDefinition() || record->isLambda()) return false;
  record = record->getDefinition();
  if (record->isInvalidDecl()) return false;
  return llvm::any_of(record->bases(), [](const auto& base) { return holds_settings(base.getType()); }) ||
         llvm::any_of(record->fields(), [](const auto* member) { return holds_settings(member->getType()); });
}

const VarDecl* find_setting(const Stmt* code) {
  std::vector<const Stmt*> reached{code};
  llvm::DenseSet<const Stmt*> seen;
  for (size_t k = 0; k < reached.size(); ++k) {
    const Stmt* next = reached[k];
    if (next == nullptr || !seen.insert(next).second) continue;
    if (const VarDecl* setting = setting_named_by(*next)) return setting;
    reached.insert(reached.end(), next->child_begin(), next->child_end());
    append_reached(*next, reached);
  }
  return nullptr;
}

const VarDecl* find_setting(const VarDecl& variable) {
  if (variable.hasGlobalStorage() && holds_settings(variable.getType())) return &variable;
  return find_setting(variable.getAnyInitializer());
}

std::string why_unknown(const VarDecl& setting) {
  return "'" + setting.getNameAsString() + "' " +
         (is_setting(setting.getType()) ? "is a setting, whose value is" : "has settings, whose values are") +
         " not known at compile time";
}

void SettingMarker::mark_new_declarations() {
  if (previous_scope != sema.CurContext) mark_in(std::exchange(previous_scope, sema.CurContext));
  mark_in(sema.CurContext);
}

void SettingMarker::mark_in(const DeclContext* scope) {
  if (scope == nullptr || scope->isFunctionOrMethod()) return;
  Decl*& last = last_seen[scope];
  for (Decl* next = last != nullptr ? last->getNextDeclInContext() : *scope->noload_decls_begin();
       next != nullptr; last = std::exchange(next, next->getNextDeclInContext())) {
    auto* pattern = dyn_cast<VarTemplateDecl>(next);
    VarDecl* variable = pattern != nullptr ? pattern->getTemplatedDecl() : dyn_cast<VarDecl>(next);
    if (variable == nullptr || isa<ParmVarDecl>(variable)) continue;
    // A class template is instantiated only as the declaration ends.
    const Type* element = variable->getType()->getBaseElementTypeUnsafe();
    bool is_unfinished = element->isUndeducedType() || element->isIncompleteType();
    if (is_unfinished && next->getNextDeclInContext() == nullptr) return;
    if (!holds_settings(variable->getType())) continue;
    // Each attribute is legal for only one kind of linkage.
    if (variable->isExternallyVisible())
      variable->addAttr(WeakAttr::CreateImplicit(sema.Context));
    else
      variable->addAttr(WeakRefAttr::CreateImplicit(sema.Context, ""));
  }
}

}  // namespace tic::compiler
