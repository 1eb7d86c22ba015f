#include "compiler/frontend/builtins/standard.h"

#include <llvm/ADT/StringSwitch.h>

#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/pointers.h"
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

// For operands of the result's own type.
std::optional<Value*> detect_overflow(Body& body, const CallExpr& source, Op op) {
  QualType type = source.getArg(2)->getType()->getPointeeType();
  for (unsigned k : {0, 1})
    if (!body.unit.ast.hasSameUnqualifiedType(source.getArg(k)->getType(), type)) return std::nullopt;
  ir::Builder& b = body.b;
  Value* left = scalar(body, source.getArg(0));
  Value* right = scalar(body, source.getArg(1));
  Value* result = b.apply(op, left, right);
  b.store(pointee(body, source.getArg(2)), result);
  auto wrapped = [&](auto x) -> Value* {
    decltype(x) y(b, right), z(b, result);
    if (op == Op::mul) {
      ir::Truth differs = z / x != y;
      ir::Truth negates_least =
          is_signed(type) ? (x == -1) & (y == y->type.sign_bit()) : ir::Truth(b, b.truth(false));
      return ((x != 0) & differs) | negates_least;
    }
    ir::Truth goes_back = op == Op::add ? z < x : z > x;
    return goes_back ^ (y < 0);
  };
  return is_signed(type) ? wrapped(ir::Int(b, left)) : wrapped(Word(b, left));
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
    case Builtin::BIstrlen:
    case Builtin::BI__builtin_strlen: return count_characters(body, source);
    case Builtin::BI__builtin_add_overflow: return detect_overflow(body, source, Op::add);
    case Builtin::BI__builtin_sub_overflow: return detect_overflow(body, source, Op::sub);
    case Builtin::BI__builtin_mul_overflow: return detect_overflow(body, source, Op::mul);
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
    case Builtin::BI__builtin_bswap16:
    case Builtin::BI__builtin_bswap32:
    case Builtin::BI__builtin_bswap64: {
      Word value(b, operand()), swapped(b, value.like(0));
      for (int shift = 0; shift < value->type.bits(); shift += 8) {
        Word byte = value >> shift & 255;
        swapped = swapped << 8 | byte;
      }
      return swapped.value();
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
  // Kernels have no exceptions, and the library's code for this case is recursive.
  if (const auto* method = dyn_cast<CXXMemberCallExpr>(&source);
      method != nullptr && is_std_class(method->getObjectType(), "variant") &&
      callee.getNameAsString() == "valueless_by_exception" && !source.HasSideEffects(body.unit.ast, false))
    return body.b.truth(false);
  if (callee.isDefined() || callee.getIdentifier() == nullptr) return std::nullopt;
  if (callee.getName() == "random" && callee.isExternC())
    body.refuse(
        "this calls the C library's 'random', which a standard header declared; write 'random<float>()'");
  if (callee.getName() == "__assert_fail") {
    lower_c_assertion_failure(body, source);
    return nullptr;
  }
  if (callee.getBuiltinID() == 0) return std::nullopt;
  if (callee.getName().contains("_va_"))
    body.refuse("C-style variadic functions are not supported; use a parameter pack");
  if (std::optional<Value*> result = try_clang_builtin(body, source, callee)) return result;
  if (const Expr* redirected = redirect_to_tic(body.unit, source)) return lower_instead(redirected);
  return std::nullopt;
}

}  // namespace tic::compiler
