#include "compiler/frontend/bodies/function.h"

#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/objects.h"
#include "compiler/frontend/bodies/statements.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

Value* add_argument(Body& body, ir::Type type) {
  return body.b.function.add_argument(body.b.function.body, type);
}

void bind_parameters(Body& body, const FunctionDecl& definition) {
  Names& names = body.names;
  const auto* method = dyn_cast<CXXMethodDecl>(&definition);
  if (method != nullptr && method->isImplicitObjectMemberFunction()) names.self = add_argument(body, ir::ref);
  for (const ParmVarDecl* parameter : definition.parameters()) {
    At at(body, parameter->getLocation());
    QualType type = parameter->getType();
    body.validate(type);
    names.passed.push_back(add_argument(body, is_aggregate(type) ? ir::ref : body.scalar_type(type)));
    bind_parameter(body, *parameter, names.passed.back());
  }
  if (method == nullptr || !method->getParent()->isLambda()) return;
  method->getParent()->getCaptureFields(names.captures, names.captured_this);
  if (!method->isExplicitObjectMemberFunction()) return;
  // The object may be of a class derived from the lambda's.
  QualType object = method->getFunctionObjectParameterType();
  names.self =
      body.b.member(names.passed[0], body.unit.types.base_offset(object, *method->getParent()).value_or(0));
}

void initialize_members(Body& body, const CXXConstructorDecl& constructor) {
  Value* self = body.names.open_aggregate = body.names.self;
  for (const CXXCtorInitializer* initializer : constructor.inits()) {
    std::vector<const FieldDecl*> path;
    if (const IndirectFieldDecl* indirect = initializer->getIndirectMember())
      for (const NamedDecl* member : indirect->chain()) path.push_back(cast<FieldDecl>(member));
    else if (initializer->isMemberInitializer())
      path = {initializer->getMember()};
    body.cleanups.full_expression([&] {
      if (!path.empty()) return initialize_member(body, self, path, initializer->getInit());
      Subobject part = body.unit.types.initialized_by(constructor, *initializer);
      initialize(body, body.b.member(self, part.offset), part.type, initializer->getInit());
    });
  }
}

// The body of the function that a lambda without captures converts to.
void forward_to_lambda(Body& body, const CXXMethodDecl& invoker) {
  const FunctionDecl* target = invoker.getParent()->getLambdaCallOperator();
  if (FunctionTemplateDecl* generic = target->getDescribedFunctionTemplate()) {
    void* position = nullptr;
    target = generic->findSpecialization(invoker.getTemplateSpecializationArgs()->asArray(), position);
  }
  QualType result = invoker.getReturnType();
  ir::Values arguments;
  if (is_aggregate(result)) arguments.push_back(body.result_place);
  arguments.push_back(body.b.local(1));
  if (Value* value = emit_call(body, *target, ir::joined(arguments, body.names.passed), result))
    body.b.store(body.result_place, value);
}

}  // namespace

void lower_function(Unit& unit, ir::Function& function, const FunctionDecl& definition, Nesting nesting) {
  Body body(unit, function, definition, nesting);
  At at(body, definition.getLocation());
  QualType result = definition.getReturnType();
  body.validate(result);
  bool returns_scalar = !result->isVoidType() && !is_aggregate(result);
  if (is_aggregate(result)) body.result_place = add_argument(body, ir::ref);
  bind_parameters(body, definition);
  if (returns_scalar) body.result_place = body.memory.allocate(result, body.here);
  body.jumps.enter_function();

  const auto* method = dyn_cast<CXXMethodDecl>(&definition);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&definition))
    initialize_members(body, *constructor);
  if (method != nullptr && method->isLambdaStaticInvoker())
    forward_to_lambda(body, *method);
  else
    statement(body, definition.getBody());
  if (isa<CXXDestructorDecl>(definition))
    body.cleanups.destroy_subobjects(body.names.self, method->getFunctionObjectParameterType());
  if (returns_scalar) function.body.yields = {body.b.load(body.scalar_type(result), body.result_place)};
}

}  // namespace tic::compiler
