#include "compiler/frontend/builtins/gradients.h"

#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/builtins/table.h"
#include "passes/gradients/gradients.h"
#include "passes/gradients/rules.h"
#include "passes/support/marks.h"
#include "passes/support/support.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
using ir::Value;
namespace {

using passes::Companion;
using passes::Mark;

void call_closure(const BuiltinCall& call) {
  const CXXRecordDecl* lambda = call.type_of(0)->getAsCXXRecordDecl();
  if (lambda == nullptr || !lambda->isLambda()) call.body.refuse("this builtin takes a lambda");
  emit_call(call.body, *lambda->getLambdaCallOperator(), {call.argument(0)});
}

Value* if_differentiated(const BuiltinCall& call) {
  if (call.body.unit.module.options.has_gradients != 0) call_closure(call);
  return nullptr;
}

Value* differentiate(const BuiltinCall& call) {
  ir::Instruction& instruction = call.b.emit(Op::differentiate, {}, {call.first_template_argument()});
  call.b.inside(instruction.body(), [&] { call_closure(call); });
  return nullptr;
}

template <Companion kind>
Value* companion(const BuiltinCall& call) {
  ir::Builder& b = call.b;
  Value* original = call.argument(0);
  Value* field = b.local(call.body.unit.types.size_of(call.type_of(0)));
  b.store(field, b.make(Op::companion, ir::ref, {b.load(ir::ref, original)}, {static_cast<int64_t>(kind)}));
  return field;
}

Value* pair_arrays(const BuiltinCall& call) {
  ir::Values arrays = call.arguments(0);
  for (Value*& array : arrays) array = call.b.load(ir::ref, array);
  call.b.emit(Op::pair_arrays, arrays);
  return nullptr;
}

// The offset and type of each scalar in the first argument.
auto scalars_of(const BuiltinCall& call) {
  return call.body.unit.types.scalars_in(call.type_of(0), call.body.here);
}

Value* count_floats(const BuiltinCall& call) {
  call.argument(0);
  return call.b.word(llvm::count_if(scalars_of(call), [](auto scalar) { return scalar.second.is_float(); }));
}

Value* zero_integers(const BuiltinCall& call) {
  Value* object = call.argument(0);
  for (auto [offset, type] : scalars_of(call))
    if (!type.is_float() && !type.is_ref())
      call.b.store(call.b.member(object, offset), call.b.constant(type, 0));
  return nullptr;
}

// One of the floats in a builtin's first argument.
struct Float {
  const BuiltinCall& call;
  const ir::Values& others;  // the later arguments
  int64_t number, offset;
  Value *place, *value, *zero;
};

template <void visit(ir::Builder&, const Float&)>
Value* for_each_float(const BuiltinCall& call) {
  ir::Builder& b = call.b;
  Value* object = call.argument(0);
  ir::Values others = call.arguments(1);
  int64_t number = 0;
  for (auto [offset, type] : scalars_of(call)) {
    if (!type.is_float()) continue;
    Value* place = b.member(object, offset);
    visit(b, {call, others, number++, offset, place, b.load(type, place), b.constant(type, 0)});
  }
  return nullptr;
}

// The float at the same offset in the second argument.
Value* guide_of(ir::Builder& b, const Float& x) {
  return b.load(x.value->type, b.member(x.others[0], x.offset));
}

void derive(ir::Builder& b, const Float& x) {
  b.store(x.place, b.apply(Op::derive, x.value, guide_of(b, x)));
}

void add_derivative(ir::Builder& b, const Float& x) {
  b.store(x.place, b.apply(Op::derive, x.value, ir::Real(b, x.value) + guide_of(b, x)));
}

void stop(ir::Builder& b, const Float& x) { b.store(x.place, b.apply(Op::derive, x.value, x.zero)); }

void keep_only_derivative(ir::Builder& b, const Float& x) {
  b.store(x.place, b.apply(Op::derive, x.zero, x.value));
}

void mark(ir::Builder& b, const Float& x) {
  b.store(x.place, passes::add_mark(b, x.value, static_cast<Mark>(x.call.first_template_argument())));
}

void give_result(ir::Builder& b, const Float& x) {
  Value* sink = x.others[0];
  b.store(sink, passes::add_mark(b, passes::convert_float(b, x.value, ir::f32), Mark::result));
}

void exchange_float(ir::Builder& b, const Float& x) {
  Value *which = x.others[0], *other = x.others[1];
  b.when(ir::Int(b, which) == x.number, [&] {
    ir::Type given = x.call.body.scalar_type(x.call.type_of(2));
    b.store(x.place, passes::convert_float(b, b.load(given, other), x.value->type));
    b.store(other, passes::convert_float(b, x.value, given));
  });
}

constexpr LibraryBuiltin rows[] = {
    {"gradient.if_differentiated", if_differentiated},
    {"gradient.differentiate", differentiate},
    {"gradient.grad", companion<Companion::gradient>},
    {"gradient.tangent", companion<Companion::tangent>},
    {"gradient.pair_arrays", pair_arrays},
    {"gradient.count_floats", count_floats},
    {"gradient.zero_integers", zero_integers},
    {"gradient.derive", for_each_float<derive>},
    {"gradient.add_derivative", for_each_float<add_derivative>},
    {"gradient.stop", for_each_float<stop>},
    {"gradient.keep_only_derivative", for_each_float<keep_only_derivative>},
    {"gradient.mark", for_each_float<mark>},
    {"gradient.give_result", for_each_float<give_result>},
    {"gradient.exchange_float", for_each_float<exchange_float>},
};

}  // namespace

BuiltinRows gradient_builtins() { return rows; }

Value* try_read_extreme(Body& body, const Expr& lvalue) {
  const auto* source = dyn_cast<CallExpr>(&lvalue);
  const FunctionDecl* callee = source != nullptr ? source->getDirectCallee() : nullptr;
  if (body.unit.module.options.has_gradients == 0 || callee == nullptr || !callee->isInStdNamespace() ||
      !lvalue.getType()->isRealFloatingType())
    return nullptr;
  std::string name = callee->getNameAsString();
  bool is_plain = source->getNumArgs() == 2 ? name == "min" || name == "max"
                                            : name == "clamp" && source->getNumArgs() == 3;
  if (!is_plain) return nullptr;
  ir::Values operands;
  for (const Expr* each : source->arguments()) {
    Value* inner = try_read_extreme(body, *unwrap(each));
    operands.push_back(inner != nullptr ? inner : place(body, each));
  }
  for (Value*& operand : operands)
    if (operand->type.is_ref()) operand = body.b.load(body.scalar_type(lvalue.getType()), operand);
  Value* chosen = body.b.apply(name == "min" ? Op::fmin : Op::fmax, operands[0], operands[1]);
  return name == "clamp" ? body.b.apply(Op::fmin, chosen, operands[2]) : chosen;
}

}  // namespace tic::compiler
