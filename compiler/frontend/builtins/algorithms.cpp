// What <tic/algorithms.h> is built on: temporaries, and what it may know of its containers and its target.
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
using ir::Op;
using ir::Value;
namespace {

Value* make_temporary(const BuiltinCall& call) {
  Body& body = call.body;
  const clang::TemplateArgumentList& given = *call.callee.getTemplateSpecializationArgs();
  bool is_exact = given[1].getAsIntegral().getBoolValue();
  ir::Values arguments = call.arguments(0);
  int model = body.unit.fields.model_of_temporary(
      given[0].getAsType(), static_cast<int>(arguments.size()) - 1, !is_exact, body.here);
  Value* temporary = call.b.make(Op::temporary, ir::ref, {}, {model});
  call.b.store(std::exchange(arguments[0], temporary), temporary);
  call.b.emit(Op::shape_temporary, arguments, {is_exact ? 1 : 0});
  return nullptr;
}

Value* set_to_zero(const BuiltinCall& call) {
  call.body.memory.zero(call.argument(0), call.type_of(0));
  return nullptr;
}

// Until layouts are lowered, the op names an element.
Value* prefetch(const BuiltinCall& call) {
  if (call.body.unit.module.options.has_gradients == 0)
    call.b.emit(Op::prefetch, {call.b.element(call.storage(0), call.arguments(1)), call.b.word(0)}, {0});
  return nullptr;
}

template <ir::Described kind>
Value* describe(const BuiltinCall& call) {
  return call.b.make(Op::describe, ir::i32, {call.storage(0)}, {static_cast<int64_t>(kind)});
}

// A constant where it can be, so that the other form is never lowered.
Value* on_cpu(const BuiltinCall& call) {
  const std::vector<Target>& targets = call.body.unit.options.targets;
  auto count = llvm::count_if(targets, runs_on_cpu);
  if (count == 0 || count == std::ssize(targets)) return call.b.truth(count != 0);
  return call.b.make(Op::is_cpu, ir::boolean, {});
}

constexpr LibraryBuiltin rows[] = {
    {"algorithms.make_temporary", make_temporary},
    {"algorithms.set_to_zero", set_to_zero},
    {"algorithms.identity_of", describe<ir::Described::identity>},
    {"algorithms.list_axes_of", describe<ir::Described::is_list>},
    {"algorithms.prefetch", prefetch},
    {"algorithms.on_cpu", on_cpu},
    {"algorithms.in_group",
     [](const BuiltinCall& call) { return call.b.truth(call.body.nesting == Nesting::group); }},
};

}  // namespace

BuiltinRows algorithm_builtins() { return rows; }

}  // namespace tic::compiler
