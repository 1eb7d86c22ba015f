// A function's parameters, result and implicit parts.
#include "compiler/frontend/function.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr size_t max_function_values = 500'000;

ir::FloatMode float_mode(const FunctionDecl& function, bool fast_math) {
  // A lambda follows the function that it is written in.
  for (const DeclContext* context = &function; context != nullptr; context = context->getParent()) {
    llvm::StringRef annotation = annotation_of(dyn_cast<FunctionDecl>(context));
    if (annotation == "precise") return ir::FloatMode::precise;
    if (annotation == "ordered") return ir::FloatMode::fusable;
  }
  return fast_math ? ir::FloatMode::fast : ir::FloatMode::fusable;
}

}  // namespace

FunctionLowering::At::At(FunctionLowering& lowering, SourceLocation where)
    : lowering(lowering), outer(lowering.here), outer_location(lowering.b.location) {
  if (lowering.b.function.value_count() > max_function_values)
    lowering.unit.refuse(lowering.definition.getLocation(),
                         "this function is larger than " + std::to_string(max_function_values) +
                             " instructions; use loops, and keep large data in a constant or a Field");
  if (lowering.unit.is_library(where)) return;
  lowering.here = where;
  lowering.b.location = lowering.unit.location_of(where);
}

FunctionLowering::At::~At() {
  lowering.here = outer;
  lowering.b.location = outer_location;
}

FunctionLowering::FunctionLowering(Unit& unit, ir::Function& function, const FunctionDecl& definition,
                                   bool in_parallel)
    : unit(unit), definition(definition), b(function), memory(unit, b), in_parallel(in_parallel) {
  b.mode = float_mode(definition, unit.options.fast_math);
}

void FunctionLowering::lower() {
  At at(*this, definition.getLocation());
  QualType result = definition.getReturnType();
  unit.types.validate(result, here);
  bool returns_scalar = !result->isVoidType() && !is_aggregate(result);
  if (is_aggregate(result)) result_place = b.function.add_argument(b.function.body, ir::ref);
  bind_parameters();
  if (returns_scalar) result_place = memory.allocate(result, here);
  returned = new_flag();

  const auto* method = dyn_cast<CXXMethodDecl>(&definition);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&definition)) initialize_members(*constructor);
  if (method != nullptr && method->isLambdaStaticInvoker())
    forward_to_lambda(*method);
  else
    statement(definition.getBody());
  if (isa<CXXDestructorDecl>(definition)) destroy_subobjects(self, method->getFunctionObjectParameterType());
  if (returns_scalar) b.function.body.yields = {b.load(scalar_type(result), result_place)};
}

void FunctionLowering::bind_parameters() {
  const auto* method = dyn_cast<CXXMethodDecl>(&definition);
  if (method != nullptr && method->isImplicitObjectMemberFunction())
    self = b.function.add_argument(b.function.body, ir::ref);
  for (const ParmVarDecl* parameter : definition.parameters()) {
    At at(*this, parameter->getLocation());
    QualType type = parameter->getType();
    unit.types.validate(type, here);
    Value* value = passed.emplace_back(
        b.function.add_argument(b.function.body, is_aggregate(type) ? ir::ref : scalar_type(type)));
    bool is_place = is_aggregate(type) || type->isReferenceType();
    Value* home = variables[parameter] = is_place ? value : memory.allocate(type, here);
    if (!is_place) b.store(home, value);
  }
  if (method == nullptr || !method->getParent()->isLambda()) return;
  method->getParent()->getCaptureFields(captures, captured_this);
  // The object may be of a class derived from the lambda's.
  if (method->isExplicitObjectMemberFunction())
    self = b.member(
        passed[0],
        unit.types.base_offset(method->getFunctionObjectParameterType(), *method->getParent()).value_or(0));
}

void FunctionLowering::initialize_members(const CXXConstructorDecl& constructor) {
  open_aggregate = self;
  const ASTRecordLayout& layout = unit.ast.getASTRecordLayout(constructor.getParent());
  for (const CXXCtorInitializer* initializer : constructor.inits()) {
    const Expr* value = initializer->getInit();
    QualType type = value->getType();
    int64_t offset = 0;
    if (initializer->isBaseInitializer()) {
      offset = layout.getBaseClassOffset(initializer->getBaseClass()->getAsCXXRecordDecl()).getQuantity();
    } else if (initializer->isAnyMemberInitializer()) {
      const ValueDecl* member = initializer->getMember();
      if (member == nullptr) member = initializer->getIndirectMember();
      type = member->getType();
      offset = static_cast<int64_t>(unit.ast.getFieldOffset(member) / 8);
    }
    full_expression([&] { initialize(b.member(self, offset), type, value); });
  }
}

// The body of the function that a lambda without captures converts to.
void FunctionLowering::forward_to_lambda(const CXXMethodDecl& invoker) {
  const FunctionDecl* target = invoker.getParent()->getLambdaCallOperator();
  if (FunctionTemplateDecl* generic = target->getDescribedFunctionTemplate()) {
    void* position = nullptr;
    target = generic->findSpecialization(invoker.getTemplateSpecializationArgs()->asArray(), position);
  }
  QualType result = invoker.getReturnType();
  ir::Values arguments;
  if (is_aggregate(result)) arguments.push_back(result_place);
  arguments.push_back(b.local(1));
  if (Value* value = emit_call(target, nullptr, ir::joined(arguments, passed), result))
    b.store(result_place, value);
}

void FunctionLowering::refuse_unsupported(const Stmt& construct) {
  if (isa<GotoStmt, IndirectGotoStmt>(construct))
    refuse("'goto' is not supported in kernels; use 'break', 'continue' or 'return'");
  if (isa<CXXThrowExpr, CXXTryStmt>(construct))
    refuse("exceptions are not supported in kernels; report a fault with 'check'");
  if (isa<CXXNewExpr, CXXDeleteExpr>(construct))
    refuse("heap allocation is not supported in kernels; use a Field or a fixed array");
  if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(construct))
    refuse("run-time type information is not supported in kernels");
  if (isa<StringLiteral, PredefinedExpr>(construct))
    refuse(
        "a string cannot be kept in a pointer; index it, copy it to a char array, or pass it to 'print' or "
        "'check'");
  if (const auto* expression = dyn_cast<Expr>(&construct)) unit.types.validate(expression->getType(), here);
  if (isa<AsmStmt>(construct)) refuse("inline assembly is not supported in kernels");
  if (isa<CoroutineBodyStmt>(construct)) refuse("coroutines are not supported in kernels");
  if (isa<SwitchCase>(construct)) refuse("a case label must stand directly in the braces of its switch");
  refuse(std::string("this construct (") + construct.getStmtClassName() + ") is not supported in kernels");
}

}  // namespace tic::compiler
