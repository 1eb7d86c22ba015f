#include "compiler/frontend/builtins/standard.h"

#include <llvm/ADT/StringSwitch.h>

#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/scalars.h"
#include "compiler/frontend/builtins/c_library.h"
#include "compiler/frontend/builtins/memory_functions.h"
#include "compiler/frontend/builtins/messages.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
using ir::Value;
using ir::Word;
namespace {

std::optional<Op> float_op(llvm::StringRef name) {
  name.consume_front("__builtin_");
  name.consume_back("f");
  return llvm::StringSwitch<std::optional<Op>>(name)
      .Case("sqrt", Op::sqrt)
      .Case("floor", Op::floor)
      .Case("ceil", Op::ceil)
      .Case("trunc", Op::ftrunc)
      .Case("rint", Op::rint)
      .Case("fabs", Op::fabs)
      .Default(std::nullopt);
}

Value* count_bits(ir::Builder& b, Op op, Value* value) {
  auto count_in = [&](Word word) { return Word(b, b.apply(op, word.resized(ir::i32))); };
  Word bits(b, value), in_low = count_in(bits);
  if (value->type == ir::i32) return in_low;
  Word in_high = count_in(bits >> 32), in_both = in_high + in_low;
  return op == Op::popcount ? in_both : select(in_high == 32, in_both, in_high);
}

bool allocates(const FunctionDecl& function) {
  return function.isReplaceableGlobalAllocationFunction() ||
         llvm::is_contained({"malloc", "calloc", "realloc", "free"}, function.getNameAsString());
}

std::optional<Value*> try_clang_builtin(Body& body, const CallExpr& source, const FunctionDecl& callee) {
  ir::Builder& b = body.b;
  auto operand = [&] { return scalar(body, source.getArg(0)); };
  switch (callee.getBuiltinID()) {
    case Builtin::BImove:
    case Builtin::BImove_if_noexcept:
    case Builtin::BIforward:
    case Builtin::BIforward_like:
    case Builtin::BIas_const: return place(body, source.getArg(0));
    case Builtin::BI__builtin_is_constant_evaluated: return b.truth(false);
    case Builtin::BI__builtin_constant_p: return b.word(0);
    case Builtin::BImemcmp:
    case Builtin::BI__builtin_memcmp: return compare_bytes(body, source);
    case Builtin::BI__builtin_expect: return operand();
    case Builtin::BI__builtin_unreachable:
    case Builtin::BI__builtin_assume: return nullptr;
    case Builtin::BI__builtin_popcount:
    case Builtin::BI__builtin_popcountl:
    case Builtin::BI__builtin_popcountll: return count_bits(b, Op::popcount, operand());
    case Builtin::BI__builtin_clz:
    case Builtin::BI__builtin_clzl:
    case Builtin::BI__builtin_clzll: return count_bits(b, Op::clz, operand());
    case Builtin::BI__builtin_ctz:
    case Builtin::BI__builtin_ctzl:
    case Builtin::BI__builtin_ctzll: {
      Word value(b, operand()), inverse = ~value;
      return count_bits(b, Op::popcount, inverse & (value - 1));
    }
    default: break;
  }
  if (std::optional<Op> op = float_op(callee.getName())) return b.apply(*op, operand());
  Expr::EvalResult constant;
  if (source.getType()->isArithmeticType() && source.EvaluateAsRValue(constant, body.unit.ast) &&
      !constant.HasSideEffects)
    return body.unit.constants.scalar(b, constant.Val, source.getType(), body.here);
  return std::nullopt;
}

}  // namespace

std::optional<Value*> try_standard_function(Body& body, const CallExpr& source, const FunctionDecl& callee) {
  auto lower_instead = [&](const Expr* redirected) {
    Value* result = scalar(body, redirected);
    return result != nullptr ? convert(body, result, redirected->getType(), source.getType()) : nullptr;
  };
  if (allocates(callee) && !callee.isDefined())
    body.refuse("heap allocation is not supported in kernels; use a Field or a fixed array");
  if (const Expr* redirected = redirect_to_c_library(body.unit, source, body.here))
    return lower_instead(redirected);
  if (llvm::StringRef name = callee.getIdentifier() != nullptr ? callee.getName() : "";
      callee.isInStdNamespace() && name.consume_front("__throw_")) {
    name.consume_back("_fmt");
    fail_unless(body, source, body.b.truth(false),
                "the standard library would throw std::" + name.str() + " here");
    return nullptr;
  }
  if (callee.isDefined() || callee.getIdentifier() == nullptr) return std::nullopt;
  if (callee.getName() == "random" && callee.isExternC())
    body.refuse(
        "this calls the C library's 'random', which a standard header declared; write 'random<float>()'");
  if (callee.getName() == "__assert_fail") {
    lower_c_assertion_failure(body, source);
    return nullptr;
  }
  if (callee.getBuiltinID() == 0) return std::nullopt;
  if (std::optional<Value*> result = try_clang_builtin(body, source, callee)) return result;
  if (const Expr* redirected = redirect_to_tic(body.unit, source)) return lower_instead(redirected);
  return std::nullopt;
}

}  // namespace tic::compiler
