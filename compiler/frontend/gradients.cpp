// The builtins of <tic/lang/gradients.h> and <tic/math/derivatives.h>.
#include "passes/gradients/gradients.h"

#include "compiler/frontend/function.h"
#include "passes/gradients/marks.h"
#include "passes/gradients/rules.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;

void FunctionLowering::call_closure(const Expr* closure) {
  const CXXRecordDecl* lambda = closure->getType()->getAsCXXRecordDecl();
  if (lambda == nullptr || !lambda->isLambda()) refuse("this builtin takes a lambda");
  emit_call(lambda->getLambdaCallOperator(), nullptr, {argument(closure)}, unit.ast.VoidTy);
}

// std::min, max and clamp choose between references, which would hide their ties.
ir::Value* FunctionLowering::try_read_extreme(const Expr& lvalue) {
  const auto* source = dyn_cast<CallExpr>(&lvalue);
  const FunctionDecl* callee = source != nullptr ? source->getDirectCallee() : nullptr;
  if (!unit.uses_gradients || callee == nullptr || !callee->isInStdNamespace() ||
      !lvalue.getType()->isRealFloatingType())
    return nullptr;
  std::string name = callee->getNameAsString();
  bool is_plain = source->getNumArgs() == 2 ? name == "min" || name == "max"
                                            : name == "clamp" && source->getNumArgs() == 3;
  if (!is_plain) return nullptr;
  ir::Values operands;
  for (const Expr* each : source->arguments()) {
    Value* inner = try_read_extreme(*unwrap(each));
    operands.push_back(inner != nullptr ? inner : place(each));
  }
  for (Value*& operand : operands)
    if (operand->type.is_ref()) operand = b.load(scalar_type(lvalue.getType()), operand);
  Value* chosen = b.apply(name == "min" ? Op::fmin : Op::fmax, operands[0], operands[1]);
  return name == "clamp" ? b.apply(Op::fmin, chosen, operands[2]) : chosen;
}

ir::Value* FunctionLowering::lower_gradient_builtin(const CallExpr& source, const FunctionDecl& callee) {
  llvm::StringRef name = callee.getName();
  const Expr* first = source.getArg(0);
  auto enumerator = [&] {
    return callee.getTemplateSpecializationArgs()->get(0).getAsIntegral().getExtValue();
  };
  if (name == "if_differentiated") {
    if (unit.uses_gradients) call_closure(first);
    return nullptr;
  }
  if (name == "differentiate") {
    b.inside(b.emit(Op::differentiate, {}, {enumerator()}).regions[0], [&] { call_closure(first); });
    return nullptr;
  }
  Value* object = place(first);
  if (name == "grad" || name == "tangent") {
    auto kind = name == "grad" ? passes::Companion::gradient : passes::Companion::tangent;
    Value* field = b.local(unit.types.size_of(first->getType()));
    b.store(field, b.make(Op::companion, ir::ref, {b.load(ir::ref, object)}, {static_cast<int64_t>(kind)}));
    return field;
  }
  ir::Values others;
  for (const Expr* each : llvm::drop_begin(source.arguments())) others.push_back(argument(each));
  if (name == "pair_arrays") {
    b.emit(Op::pair_arrays, {b.load(ir::ref, object), b.load(ir::ref, others[0])});
    return nullptr;
  }
  // The rest work on each float of an object.
  int64_t count = 0;
  for (auto [offset, type] : unit.types.scalars_in(first->getType(), here)) {
    bool is_integer = !type.is_float() && !type.is_ref();
    if (name == "zero_integers" && is_integer) b.store(b.member(object, offset), b.constant(type, 0));
    if (!type.is_float()) continue;
    Value *at = b.member(object, offset), *value = b.load(type, at), *zero = b.constant(type, 0);
    if (name == "derive") b.store(at, b.apply(Op::derive, value, b.load(type, b.member(others[0], offset))));
    if (name == "add_derivative")
      b.store(at, b.apply(Op::derive, value,
                          b.apply(Op::fadd, value, b.load(type, b.member(others[0], offset)))));
    if (name == "stop") b.store(at, b.apply(Op::derive, value, zero));
    if (name == "keep_only_derivative") b.store(at, b.apply(Op::derive, zero, value));
    if (name == "mark") b.store(at, passes::add_mark(b, value, static_cast<passes::Mark>(enumerator())));
    if (name == "give_result")
      b.store(others[0], passes::add_mark(b, passes::convert_float(b, value, ir::f32), passes::Mark::result));
    if (name == "exchange_float") {
      b.when(b.apply(Op::eq, others[0], count), [&] {
        ir::Type given = scalar_type(source.getArg(2)->getType());
        b.store(at, passes::convert_float(b, b.load(given, others[1]), type));
        b.store(others[1], passes::convert_float(b, value, given));
      });
    }
    ++count;
  }
  return name == "count_floats" ? b.word(count) : nullptr;
}

}  // namespace tic::compiler
