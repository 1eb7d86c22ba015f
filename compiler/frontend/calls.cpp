// Calls of functions, methods, operators and function values.
#include "compiler/frontend/function.h"
#include "compiler/frontend/promotion.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
namespace {

// The conversion to `int` would cut such a bound short without a word.
void refuse_wide_bounds(Unit& unit, const CallExpr& source, const FunctionDecl& callee) {
  if (callee.getIdentifier() == nullptr || (callee.getName() != "range" && callee.getName() != "ndrange"))
    return;
  for (const Expr* argument : source.arguments()) {
    const Expr* bound = argument->IgnoreImpCasts();
    if (!bound->getType()->isIntegerType()) continue;
    std::optional<llvm::APSInt> value = bound->getIntegerConstantExpr(unit.ast);
    if (value && (*value > INT32_MAX || *value < INT32_MIN))
      unit.refuse(bound->getExprLoc(),
                  "a loop's bound must fit an int; use ndrange with several axes for more iterations");
  }
}

}  // namespace

ir::Value* FunctionLowering::argument(const Expr* expression) {
  return expression->isGLValue() || is_aggregate(expression->getType()) ? place(expression)
                                                                        : scalar(expression);
}

ir::Value* FunctionLowering::call(const CallExpr& source, Value* result_place) {
  const FunctionDecl* callee = source.getDirectCallee();
  const Expr* callee_expression = source.getCallee()->IgnoreParens();
  if (isa<CXXPseudoDestructorExpr>(callee_expression)) return nullptr;
  if (isa<CXXMemberCallExpr>(source) && !isa<MemberExpr>(callee_expression))
    refuse("pointers to members are not supported in kernels; pass a lambda");
  if (callee != nullptr) {
    if (callee->isReplaceableGlobalAllocationFunction() ||
        llvm::is_contained({"malloc", "calloc", "realloc", "free"}, callee->getNameAsString()))
      if (!callee->isDefined())
        refuse("heap allocation is not supported in kernels; use a Field or a fixed array");
    if (std::optional<Value*> result = try_builtin(source, callee->getBuiltinID())) return *result;
    if (std::optional<Value*> result = try_intrinsic(source, *callee)) return *result;
    if (unit.is_library(callee->getLocation())) refuse_wide_bounds(unit, source, *callee);
    if (unit.is_library(callee->getLocation()) && source.isPRValue())
      warn_of_double_constant(unit, {source.getArgs(), source.getNumArgs()}, source.getType());
    // This is what lets a recursive constexpr function be called with constants.
    APValue constant;
    bool may_be_constant = callee->isConstexpr() && !unit.is_library(callee->getLocation()) &&
                           source.isPRValue() && !source.getType()->isVoidType() &&
                           !source.getType().isDestructedType();
    if (may_be_constant && source.isCXX11ConstantExpr(unit.ast, &constant))
      return from_constant(std::move(constant), source.getType(), result_place);
  }

  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (method != nullptr && method->isVirtual())
    refuse("virtual functions are not supported in kernels; use a template, or switch on an enum");
  const auto* as_operator = dyn_cast<CXXOperatorCallExpr>(&source);
  const auto* access = dyn_cast<MemberExpr>(source.getCallee()->IgnoreParenImpCasts());
  std::vector<const Expr*> operands(source.arg_begin(), source.arg_end());
  if (method != nullptr && access != nullptr) operands.insert(operands.begin(), access->getBase());
  if (method != nullptr && method->isStatic() && (access != nullptr || as_operator != nullptr)) {
    discard(operands.front());
    operands.erase(operands.begin());
  }
  Value* pointer = callee == nullptr ? scalar(callee_expression) : nullptr;
  ir::Values arguments(operands.size());
  // An assignment evaluates its right side first.
  bool backwards = as_operator != nullptr && as_operator->isAssignmentOp();
  for (size_t step = 0; step < operands.size(); ++step) {
    size_t k = backwards ? operands.size() - 1 - step : step;
    arguments[k] = argument(operands[k]);
  }
  if (method != nullptr && method->isTrivial()) {
    if (isa<CXXDestructorDecl>(method)) return nullptr;
    memory.copy(arguments[0], arguments[1], method->getFunctionObjectParameterType());
    return arguments[0];
  }
  if (result_place != nullptr) arguments.insert(arguments.begin(), result_place);
  return emit_call(callee, pointer, arguments, source.getCallReturnType(unit.ast));
}

ir::Value* FunctionLowering::from_constant(APValue value, QualType type, Value* result_place) {
  if (result_place == nullptr) return unit.globals.scalar_constant(b, value, type, here);
  const APValue& kept = unit.computed_constants.emplace_back(std::move(value));
  memory.copy(result_place, unit.globals.address_of_constant(b, kept, type, here), type);
  return nullptr;
}

ir::Value* FunctionLowering::emit_call(const FunctionDecl* callee, Value* pointer,
                                       const ir::Values& arguments, QualType result) {
  ir::Instruction& instruction =
      callee != nullptr ? b.emit(Op::call, arguments, {unit.function_id(callee, in_parallel, here)})
                        : b.emit(Op::call_indirect, ir::joined({pointer}, arguments), {in_parallel ? 1 : 0});
  return result->isVoidType() || is_aggregate(result)
             ? nullptr
             : b.function.add_result(instruction, scalar_type(result));
}

}  // namespace tic::compiler
