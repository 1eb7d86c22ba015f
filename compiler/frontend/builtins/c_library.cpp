#include "compiler/frontend/builtins/c_library.h"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace tic::compiler {
using namespace clang;
namespace {

// These mean in tic what they mean in C.
constexpr llvm::StringLiteral shared_names[] = {
    "abs",   "acos", "acosh", "asin",  "asinh",   "atan",  "atan2", "atanh", "cbrt",     "copysign", "cos",
    "cosh",  "exp",  "exp2",  "expm1", "fmod",    "hypot", "isinf", "isnan", "isfinite", "log",      "log10",
    "log1p", "log2", "pow",   "round", "signbit", "sin",   "sinh",  "tan",   "tanh"};

std::optional<llvm::StringRef> tic_name(llvm::StringRef name) {
  name.consume_front("__builtin_");
  if (name == "labs" || name == "llabs") return "abs";
  if (!llvm::is_contained(shared_names, name)) name.consume_back("f");
  return llvm::is_contained(shared_names, name) ? std::optional(name) : std::nullopt;
}

// Calls the function of that name, with `real` as its first template argument unless that is null.
const Expr* build_call(Sema& sema, NamespaceDecl& space, llvm::StringRef name, QualType real,
                       MultiExprArg arguments, SourceLocation where) {
  ASTContext& ast = sema.getASTContext();
  LookupResult found(sema, &ast.Idents.get(name), where, Sema::LookupOrdinaryName);
  if (!sema.LookupQualifiedName(found, &space)) return nullptr;
  TemplateArgumentListInfo given(where, where);
  if (!real.isNull()) given.addArgument({TemplateArgument(real), ast.getTrivialTypeSourceInfo(real, where)});
  ExprResult callee = sema.BuildTemplateIdExpr(CXXScopeSpec(), SourceLocation(), found, false, &given);
  ExprResult redirected = sema.BuildCallExpr(nullptr, callee.get(), where, arguments, where);
  sema.PerformPendingInstantiations();
  return redirected.isUsable() && !redirected.get()->containsErrors() ? redirected.get() : nullptr;
}

bool is_standard(const Unit& unit, const FunctionDecl& function) {
  return function.getIdentifier() != nullptr &&
         (function.isInStdNamespace() || function.isExternC() || function.getBuiltinID() != 0) &&
         (unit.is_library(function.getLocation()) || !function.isDefined());
}

bool is_long_double(QualType type) { return type->isSpecificBuiltinType(BuiltinType::LongDouble); }

// As C++ picks an overload: an integer counts as a double.
QualType real_type(ASTContext& ast, const CallExpr& call) {
  if (call.getType()->isRealFloatingType()) return call.getType();
  bool is_narrow = llvm::all_of(call.arguments(), [&](const Expr* argument) {
    QualType type = argument->getType();
    return type->isPointerType() || (type->isRealFloatingType() && ast.getTypeSize(type) <= 32);
  });
  return is_narrow ? ast.FloatTy : ast.DoubleTy;
}

}  // namespace

const Expr* redirect_to_c_library(Unit& unit, const CallExpr& call, SourceLocation where) {
  const FunctionDecl& callee = *call.getDirectCallee();
  if (!is_standard(unit, callee)) return nullptr;
  auto* space = find_declaration<NamespaceDecl>(unit.ast, {"tic", "detail", "c_library"});
  if (space == nullptr) return nullptr;
  auto has = [&](llvm::StringRef name) { return !space->lookup(&unit.ast.Idents.get(name)).empty(); };
  llvm::StringRef name = callee.getName();
  name.consume_front("__builtin_");
  if (name.starts_with("nexttoward"))
    unit.refuse(where, "'nexttoward' takes a long double, which kernels do not support; use 'nextafter'");
  if (!has(name)) name.consume_back("f");
  // The builtin of that name takes the classes' numbers too.
  if (callee.getName() == "__builtin_fpclassify") return nullptr;
  // What takes a long double is refused for that.
  if (!has(name) || is_long_double(call.getType()) ||
      llvm::any_of(call.arguments(), [](const Expr* each) { return is_long_double(each->getType()); }))
    return nullptr;

  llvm::SmallVector<Expr*> arguments;
  for (Expr* argument : const_cast<CallExpr&>(call).arguments()) {
    Expr* written = argument->IgnoreParenImpCasts();
    if (name == "nan" && isa<StringLiteral>(written)) continue;
    if (argument->getType()->isPointerType()) {
      if (name == "nan") unit.refuse(where, "give '" + callee.getName().str() + "' a string literal");
      argument = UnaryOperator::Create(unit.ast, argument, UO_Deref, argument->getType()->getPointeeType(),
                                       VK_LValue, OK_Ordinary, argument->getExprLoc(), false, {});
    } else if (name == "scalbln" && !arguments.empty()) {
      // An int that C++ widened to long asks no device for 64-bit integers.
      const auto* widened = dyn_cast<ImplicitCastExpr>(argument);
      if (widened != nullptr && widened->getCastKind() == CK_IntegralCast &&
          !widened->getSubExpr()->getType()->isEnumeralType())
        argument = const_cast<Expr*>(widened->getSubExpr());
    } else if (!argument->getType()->isArithmeticType()) {
      return nullptr;
    }
    arguments.push_back(argument);
  }
  return build_call(unit.sema, *space, name, real_type(unit.ast, call), arguments, call.getExprLoc());
}

const Expr* redirect_to_tic(Unit& unit, const CallExpr& call) {
  const IdentifierInfo* identifier = call.getDirectCallee()->getIdentifier();
  std::optional<llvm::StringRef> name =
      identifier != nullptr ? tic_name(identifier->getName()) : std::nullopt;
  auto* space = find_declaration<NamespaceDecl>(unit.ast, {"tic"});
  if (!name || space == nullptr) return nullptr;
  auto arguments = llvm::to_vector(const_cast<CallExpr&>(call).arguments());
  return build_call(unit.sema, *space, *name, {}, arguments, call.getExprLoc());
}

}  // namespace tic::compiler
