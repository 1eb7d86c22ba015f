// The builtins of <tic/lang/gradients.h> and <tic/math/derivatives.h>.
#include "passes/gradients/gradients.h"

#include "compiler/frontend/function.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;

void FunctionLowering::call_closure(const Expr* closure) {
  const CXXRecordDecl* lambda = closure->getType()->getAsCXXRecordDecl();
  if (lambda == nullptr || !lambda->isLambda()) refuse("this builtin takes a lambda");
  emit_call(lambda->getLambdaCallOperator(), nullptr, {argument(closure)}, unit.ast.VoidTy);
}

ir::Value* FunctionLowering::lower_gradient_builtin(const CallExpr& source, const FunctionDecl& callee) {
  llvm::StringRef name = callee.getName();
  const Expr* first = source.getArg(0);
  if (name == "if_differentiated") {
    if (unit.uses_gradients) call_closure(first);
    return nullptr;
  }
  if (name == "differentiate") {
    int64_t mode = callee.getTemplateSpecializationArgs()->get(0).getAsIntegral().getExtValue();
    b.inside(b.emit(Op::differentiate, {}, {mode}).regions[0], [&] { call_closure(first); });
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
    if (!type.is_float()) continue;
    Value *at = b.member(object, offset), *value = b.load(type, at), *zero = b.constant(type, 0);
    if (name == "derive") b.store(at, b.apply(Op::derive, value, b.load(type, b.member(others[0], offset))));
    if (name == "add_derivative")
      b.store(at, b.apply(Op::derive, value,
                          b.apply(Op::fadd, value, b.load(type, b.member(others[0], offset)))));
    if (name == "stop") b.store(at, b.apply(Op::derive, value, zero));
    if (name == "keep_only_derivative") b.store(at, b.apply(Op::derive, zero, value));
    if (name == "exchange_float") {
      b.when(b.apply(Op::eq, others[0], count), [&] {
        ir::Type given = scalar_type(source.getArg(2)->getType());
        auto as = [&](ir::Type to, Value* x) { return x->type == to ? x : b.make(Op::fconvert, to, {x}); };
        b.store(at, as(type, b.load(given, others[1])));
        b.store(others[1], as(given, value));
      });
    }
    ++count;
  }
  return name == "count_floats" ? b.word(count) : nullptr;
}

}  // namespace tic::compiler
