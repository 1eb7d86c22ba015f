#include "compiler/frontend/bodies/calls.h"

#include "compiler/frontend/bodies/objects.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/promotion.h"
#include "compiler/frontend/bodies/scalars.h"
#include "compiler/frontend/builtins/builtins.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
using ir::Value;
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

void examine_direct_call(Body& body, const CallExpr& source, const FunctionDecl& callee) {
  if (!body.unit.is_library(callee.getLocation())) return;
  refuse_wide_bounds(body.unit, source, callee);
  if (source.isPRValue())
    warn_of_double_constant(body.unit, {source.getArgs(), source.getNumArgs()}, source.getType());
}

// This is what lets a recursive constexpr function be called with constants.
std::optional<Value*> try_constant_call(Body& body, const CallExpr& source, const FunctionDecl& callee,
                                        Value* result_place) {
  Unit& unit = body.unit;
  QualType type = source.getType();
  bool may_be_constant = callee.isConstexpr() && !unit.is_library(callee.getLocation()) &&
                         source.isPRValue() && !type->isVoidType() && !type.isDestructedType();
  APValue value;
  if (!may_be_constant || !source.isCXX11ConstantExpr(unit.ast, &value)) return std::nullopt;
  if (result_place == nullptr) return unit.constants.scalar(body.b, value, type, body.here);
  body.memory.copy(result_place,
                   unit.constants.address_of_computed(body.b, std::move(value), type, body.here), type);
  return nullptr;
}

// A method's object comes first.
ir::Values arguments_of(Body& body, const CallExpr& source, const CXXMethodDecl* method) {
  const auto* as_operator = dyn_cast<CXXOperatorCallExpr>(&source);
  const auto* access = dyn_cast<MemberExpr>(source.getCallee()->IgnoreParenImpCasts());
  std::vector<const Expr*> operands(source.arg_begin(), source.arg_end());
  if (method != nullptr && access != nullptr) operands.insert(operands.begin(), access->getBase());
  if (method != nullptr && method->isStatic() && (access != nullptr || as_operator != nullptr)) {
    discard(body, operands.front());
    operands.erase(operands.begin());
  }
  bool follows_pointer = method != nullptr && !method->isStatic() && access != nullptr && access->isArrow();
  ir::Values arguments(operands.size());
  // An assignment evaluates its right side first.
  bool backwards = as_operator != nullptr && as_operator->isAssignmentOp();
  for (size_t step = 0; step < operands.size(); ++step) {
    size_t k = backwards ? operands.size() - 1 - step : step;
    arguments[k] = k == 0 && follows_pointer ? pointee(body, operands[k]) : argument(body, operands[k]);
  }
  return arguments;
}

// Of a C-style variadic function.
std::optional<unsigned> named_parameters(const CallExpr& source) {
  const FunctionDecl* callee = source.getDirectCallee();
  QualType type = callee != nullptr ? callee->getType() : source.getCallee()->getType()->getPointeeType();
  const auto* prototype = !type.isNull() ? type->getAs<FunctionProtoType>() : nullptr;
  return prototype != nullptr && prototype->isVariadic() ? std::optional(prototype->getNumParams())
                                                         : std::nullopt;
}

Value* result_of(Body& body, ir::Instruction& call, QualType type) {
  if (type->isVoidType() || is_aggregate(type)) return nullptr;
  return body.b.function.add_result(call, body.scalar_type(type));
}

}  // namespace

Value* call(Body& body, const CallExpr& source, Value* result_place) {
  const FunctionDecl* callee = source.getDirectCallee();
  const Expr* callee_expression = source.getCallee()->IgnoreParens();
  if (isa<CXXPseudoDestructorExpr>(callee_expression)) return nullptr;
  if (isa<CXXMemberCallExpr>(source) && !isa<MemberExpr>(callee_expression))
    body.refuse("pointers to members are not supported in kernels; pass a lambda");
  if (callee != nullptr) {
    if (std::optional<Value*> result = try_builtin(body, source, *callee)) return *result;
    examine_direct_call(body, source, *callee);
    if (std::optional<Value*> result = try_constant_call(body, source, *callee, result_place)) return *result;
  }

  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (method != nullptr && method->isVirtual())
    body.refuse("virtual functions are not supported in kernels; use a template, or switch on an enum");
  Value* pointer = callee == nullptr ? scalar(body, callee_expression) : nullptr;
  ir::Values arguments = arguments_of(body, source, method);
  // A function that would read further arguments is refused for that.
  if (std::optional<unsigned> named = named_parameters(source)) {
    unsigned given = source.getNumArgs() - (isa<CXXOperatorCallExpr>(source) && method != nullptr ? 1 : 0);
    arguments.resize(arguments.size() - (given - *named));
  }
  if (method != nullptr && method->isTrivial()) {
    if (isa<CXXDestructorDecl>(method)) return nullptr;
    body.memory.copy(arguments[0], arguments[1], method->getFunctionObjectParameterType());
    return arguments[0];
  }
  if (result_place != nullptr) arguments.insert(arguments.begin(), result_place);
  QualType result = source.getCallReturnType(body.unit.ast);
  if (callee != nullptr) return emit_call(body, *callee, arguments, result);
  return result_of(body,
                   body.b.emit(Op::call_indirect, ir::joined({pointer}, arguments),
                               {body.nesting != Nesting::serial ? 1 : 0}),
                   result);
}

Value* argument(Body& body, const Expr* expression) {
  return expression->isGLValue() || is_aggregate(expression->getType()) ? place(body, expression)
                                                                        : scalar(body, expression);
}

void bind_parameter(Body& body, const ParmVarDecl& parameter, Value* passed) {
  QualType type = parameter.getType();
  bool is_place = is_aggregate(type) || type->isReferenceType();
  Value* home = is_place ? passed : body.memory.allocate(type, body.here);
  body.names.variables[&parameter] = home;
  if (!is_place) body.b.store(home, passed);
}

Value* emit_call(Body& body, const FunctionDecl& callee, const ir::Values& arguments, QualType result) {
  int id = body.unit.function_id(&callee, body.nesting, body.here);
  return result_of(body, body.b.emit(Op::call, arguments, {id}), result);
}

void emit_call(Body& body, const FunctionDecl& callee, const ir::Values& arguments) {
  emit_call(body, callee, arguments, body.unit.ast.VoidTy);
}

}  // namespace tic::compiler
