#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr size_t max_function_values = 500'000;

ir::FloatMode float_mode(const Decl& owner, bool fast_math) {
  // A lambda follows the function that it is written in.
  for (const auto* context = dyn_cast<DeclContext>(&owner); context != nullptr;
       context = context->getParent()) {
    llvm::StringRef annotation = annotation_of(dyn_cast<FunctionDecl>(context));
    if (annotation == "precise") return ir::FloatMode::precise;
    if (annotation == "ordered") return ir::FloatMode::fusable;
  }
  return fast_math ? ir::FloatMode::fast : ir::FloatMode::fusable;
}

}  // namespace

Body::Body(Unit& unit, ir::Function& function, const ValueDecl& owner, Nesting nesting)
    : unit(unit), owner(owner), b(function), nesting(nesting) {
  b.mode = float_mode(owner, unit.options.fast_math);
}

At::At(Body& body, SourceLocation where) : body(body), outer(body.here), outer_location(body.b.location) {
  if (body.b.function.value_count() > max_function_values)
    body.unit.refuse(body.owner.getLocation(),
                     "this function is larger than " + std::to_string(max_function_values) +
                         " instructions; use loops, and keep large data in a constant or a Field");
  if (body.unit.is_library(where)) return;
  body.here = where;
  body.b.location = body.unit.location_of(where);
}

At::~At() {
  body.here = outer;
  body.b.location = outer_location;
}

void Body::refuse_opaque(const FieldDecl& pointer) const {
  refuse("'" + unit.name_of(&pointer) +
         "' is a pointer in a type that the host shares, so kernels only copy it with its struct; "
         "store an index instead");
}

void Body::refuse_unsupported(const Stmt& construct) const {
  if (isa<GotoStmt, IndirectGotoStmt>(construct))
    refuse("'goto' is not supported in kernels; use 'break', 'continue' or 'return'");
  if (isa<CXXThrowExpr, CXXTryStmt>(construct))
    refuse("exceptions are not supported in kernels; report a fault with 'check'");
  if (isa<CXXNewExpr, CXXDeleteExpr>(construct))
    refuse("heap allocation is not supported in kernels; use a Field or a fixed array");
  if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(construct))
    refuse("run-time type information is not supported in kernels");
  if (isa<AtomicExpr>(construct))
    refuse("C++'s atomics are not supported in kernels; use '+=' or the atomic_ functions on a Field");
  if (isa<VAArgExpr>(construct)) refuse("C-style variadic functions are not supported; use a parameter pack");
  if (const auto* expression = dyn_cast<Expr>(&construct)) validate(expression->getType());
  if (isa<AsmStmt>(construct)) refuse("inline assembly is not supported in kernels");
  if (isa<CoroutineBodyStmt>(construct)) refuse("coroutines are not supported in kernels");
  if (isa<SwitchCase>(construct)) refuse("a case label must stand directly in the braces of its switch");
  refuse(std::string("this construct (") + construct.getStmtClassName() + ") is not supported in kernels");
}

}  // namespace tic::compiler
