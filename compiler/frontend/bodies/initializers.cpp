#include "compiler/frontend/bodies/initializers.h"

#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/objects.h"
#include "compiler/frontend/bodies/scalars.h"

namespace tic::compiler {
using namespace clang;
namespace {

// Their range loops must be serial, since the host runs them, or any iteration of a parallel loop.
constexpr Nesting as_in_parallel_loop = Nesting::parallel;

void bind_this(Body& body, const VarDecl& global, std::optional<int64_t> offset) {
  if (offset)
    body.names.self = body.b.member(body.unit.globals.address_of(body.b, global, body.here), *offset);
}

}  // namespace

void lower_size(Unit& unit, ir::Function& function, const Initializer& size) {
  Body body(unit, function, *size.global, as_in_parallel_loop);
  At at(body, size.global->getLocation());
  body.cleanups.full_expression([&] {
    for (const Initializer::Call& call : size.calls) {
      bind_this(body, *size.global, call.self);
      const FunctionDecl& constructor = *call.expression->getConstructor()->getDefinition();
      for (auto [parameter, value] : llvm::zip(constructor.parameters(), call.expression->arguments()))
        bind_parameter(body, *parameter, argument(body, value));
    }
    bind_this(body, *size.global, size.self);
    function.body.yields = {scalar(body, size.expression)};
  });
}

void lower_initializer(Unit& unit, ir::Function& function, const VarDecl& global) {
  Body body(unit, function, global, as_in_parallel_loop);
  At at(body, global.getLocation());
  ir::Value* target = function.add_argument(function.body, ir::ref);
  body.cleanups.full_expression([&] { initialize(body, target, global.getType(), global.getInit()); });
}

}  // namespace tic::compiler
