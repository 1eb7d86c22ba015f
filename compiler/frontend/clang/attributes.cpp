#include "compiler/frontend/clang/attributes.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

namespace tic::compiler {
using namespace clang;
namespace {

constexpr const char* racy_annotation = "tic.racy";
constexpr const char* misplaced_racy = "[[tic::racy]] goes in front of a parallel loop's 'for'";

ParsedAttrInfo::AttrHandling refuse(Sema& sema, const ParsedAttr& attribute, const char* fault) {
  sema.Diag(attribute.getLoc(), sema.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << fault;
  return ParsedAttrInfo::AttributeNotApplied;
}

struct KernelAttribute : ParsedAttrInfo {
  KernelAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_CXX11, "tic::kernel"}};
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr& attribute) const override {
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    const auto* method = dyn_cast<CXXMethodDecl>(declaration);
    const char* fault = nullptr;
    const auto* variable = dyn_cast<VarDecl>(declaration);
    if (function == nullptr && (variable == nullptr || isa<ParmVarDecl>(variable)))
      fault = "[[tic::kernel]] goes in front of a function, or of a 'constexpr auto' that names one";
    else if (sema.getCurFunctionDecl(true) != nullptr)
      fault = "a kernel cannot be declared inside a function; move it to namespace scope";
    else if (declaration->getDeclContext()->isDependentContext())
      fault =
          "a kernel cannot be a member of a template; name an instance, as in '[[tic::kernel]] constexpr "
          "auto step = World<2>::step;'";
    else if (method != nullptr && (!method->isStatic() || method->getParent()->isLambda()))
      fault = "a kernel cannot be a method or a lambda; call it from a free function";
    if (fault != nullptr) return refuse(sema, attribute, fault);
    declaration->addAttr(AnnotateAttr::Create(sema.Context, "tic.kernel", nullptr, 0, attribute.getRange()));
    // Nothing in the file need call a kernel.
    declaration->addAttr(UsedAttr::CreateImplicit(sema.Context));
    return AttributeApplied;
  }
};

struct RacyAttribute : ParsedAttrInfo {
  RacyAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_CXX11, "tic::racy"}};
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl*, const ParsedAttr& attribute) const override {
    return refuse(sema, attribute, misplaced_racy);
  }

  AttrHandling handleStmtAttribute(Sema& sema, Stmt* statement, const ParsedAttr& attribute,
                                   Attr*& result) const override {
    if (!isa<CXXForRangeStmt>(statement)) return refuse(sema, attribute, misplaced_racy);
    result = AnnotateAttr::Create(sema.Context, racy_annotation, nullptr, 0, attribute.getRange());
    return AttributeApplied;
  }
};

}  // namespace

void register_attributes() {
  static const ParsedAttrInfoRegistry::Add<KernelAttribute> kernel("tic-kernel", "");
  static const ParsedAttrInfoRegistry::Add<RacyAttribute> racy("tic-racy", "");
}

bool is_marked_racy(const AttributedStmt& statement) {
  return llvm::any_of(statement.getAttrs(), [](const Attr* each) {
    const auto* annotation = dyn_cast<AnnotateAttr>(each);
    return annotation != nullptr && annotation->getAnnotation() == racy_annotation;
  });
}

}  // namespace tic::compiler
