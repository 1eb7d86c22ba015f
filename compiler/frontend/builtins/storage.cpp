// The elements and shapes of fields and arrays, and the structure of sparse nodes and lists.
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
using ir::Op;
using ir::Value;
namespace {

Value* element(const BuiltinCall& call, const ir::Values& last_indices, Op check) {
  Value* storage = call.storage(0);
  ir::Values indices = call.arguments(1);
  Value* place = call.b.element(storage, ir::joined(indices, last_indices));
  if (!call.body.unit.options.unchecked && !indices.empty()) call.b.emit(check, {place});
  return place;
}

template <Op op>
Value* on_axis(const BuiltinCall& call) {
  return call.b.make(op, ir::i32, {call.storage(0)}, {call.first_template_argument()});
}

template <Op op>
Value* same_op(const BuiltinCall& call) {
  clang::QualType result = call.source.getType();
  ir::Instruction& instruction = call.b.emit(op, call.arguments(0));
  if (result->isVoidType()) return nullptr;
  return call.b.function.add_result(instruction, call.body.scalar_type(result));
}

Value* deactivate_all(const BuiltinCall& call) {
  call.b.emit(Op::deactivate_all, {call.storage(0)});
  return nullptr;
}

Value* deactivate_every_node(const BuiltinCall& call) {
  call.b.emit(Op::call, {}, {call.body.unit.trees.deactivator()});
  return nullptr;
}

Value* refuse_layout(const BuiltinCall& call) {
  call.body.refuse("a layout tree is fixed at compile time; build it in the initialiser of a global");
}

constexpr LibraryBuiltin rows[] = {
    {"element", [](const BuiltinCall& call) { return element(call, {}, Op::check_index); }},
    {"list", [](const BuiltinCall& call) { return element(call, {call.b.word(0)}, Op::check_list); }},
    {"extent", on_axis<Op::extent>},
    {"origin", on_axis<Op::origin>},
    {"layout", refuse_layout},
    {"structure.is_active", same_op<Op::is_active>},
    {"structure.activate", same_op<Op::activate>},
    {"structure.deactivate", same_op<Op::deactivate>},
    {"structure.deactivate_all", deactivate_all},
    {"structure.deactivate_every_node", deactivate_every_node},
    {"structure.extend_list", same_op<Op::extend_list>},
    {"structure.check_room", same_op<Op::check_room>},
    {"structure.list_length", same_op<Op::list_length>},
    {"structure.clear_list", same_op<Op::clear_list>},
};

}  // namespace

BuiltinRows storage_builtins() { return rows; }

}  // namespace tic::compiler
