// The functions of <tic/lang/atomics.h>.
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
using ir::Op;
using ir::Value;
namespace {

ir::Values operands_of(const BuiltinCall& call) {
  call.body.validate(call.type_of(0));
  if (call.type_of(0).isConstQualified())
    call.body.refuse("'" + call.callee.getName().str() + "' changes its first argument, which is const here");
  return call.arguments(0);
}

template <Op for_bool, Op for_float = for_bool, Op for_signed = for_bool, Op for_unsigned = for_signed>
Value* update(const BuiltinCall& call) {
  ir::Values operands = operands_of(call);
  ir::Type stored = call.body.scalar_type(call.source.getType());
  Op op = stored.is_bool() ? for_bool : for_float;
  if (stored.is_integer()) op = is_signed(call.source.getType()) ? for_signed : for_unsigned;
  return call.b.atomic(op, operands.front(), operands.back());
}

Value* compare_and_swap(const BuiltinCall& call) {
  ir::Values operands = operands_of(call);
  return call.b.make(Op::cas, call.body.scalar_type(call.source.getType()), operands);
}

constexpr LibraryBuiltin rows[] = {
    {"atomic.atomic_add", update<Op::or_, Op::fadd, Op::add>},
    {"atomic.atomic_min", update<Op::and_, Op::fmin, Op::smin, Op::umin>},
    {"atomic.atomic_max", update<Op::or_, Op::fmax, Op::smax, Op::umax>},
    {"atomic.atomic_and", update<Op::and_>},
    {"atomic.atomic_or", update<Op::or_>},
    {"atomic.atomic_xor", update<Op::xor_>},
    {"atomic.atomic_exchange", update<Op::second>},
    {"atomic.atomic_cas", compare_and_swap},
};

}  // namespace

BuiltinRows atomic_builtins() { return rows; }

}  // namespace tic::compiler
