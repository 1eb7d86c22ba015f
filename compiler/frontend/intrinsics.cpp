// Clang's builtins, and the functions that <tic/lang/intrinsics.h> leaves to the compiler.
#include <llvm/ADT/StringSwitch.h>

#include "compiler/frontend/c_library.h"
#include "compiler/frontend/function.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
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

}  // namespace

std::optional<ir::Value*> FunctionLowering::try_builtin(const CallExpr& source, unsigned builtin) {
  const FunctionDecl& callee = *source.getDirectCallee();
  auto lower_instead = [&](const Expr* redirected) {
    Value* result = scalar(redirected);
    return result != nullptr ? convert(result, redirected->getType(), source.getType()) : nullptr;
  };
  if (const Expr* redirected = redirect_to_c_library(unit, source, here)) return lower_instead(redirected);
  if (callee.isDefined() || callee.getIdentifier() == nullptr) return std::nullopt;
  if (callee.getName() == "random" && callee.isExternC())
    refuse("this calls the C library's 'random', which a standard header declared; write 'random<float>()'");
  if (callee.getName() == "__assert_fail") {
    lower_c_assertion_failure(source);
    return nullptr;
  }
  if (builtin == 0) return std::nullopt;
  switch (builtin) {
    case Builtin::BImove:
    case Builtin::BImove_if_noexcept:
    case Builtin::BIforward:
    case Builtin::BIforward_like:
    case Builtin::BIas_const: return place(source.getArg(0));
    case Builtin::BI__builtin_is_constant_evaluated: return b.truth(false);
    case Builtin::BI__builtin_expect: return scalar(source.getArg(0));
    case Builtin::BI__builtin_unreachable:
    case Builtin::BI__builtin_assume: return nullptr;
    case Builtin::BI__builtin_popcount:
    case Builtin::BI__builtin_popcountl:
    case Builtin::BI__builtin_popcountll: return count_bits(Op::popcount, scalar(source.getArg(0)));
    case Builtin::BI__builtin_clz:
    case Builtin::BI__builtin_clzl:
    case Builtin::BI__builtin_clzll: return count_bits(Op::clz, scalar(source.getArg(0)));
    case Builtin::BI__builtin_ctz:
    case Builtin::BI__builtin_ctzl:
    case Builtin::BI__builtin_ctzll: {
      Value* value = scalar(source.getArg(0));
      Value* zeros_below = b.invert(value);
      return count_bits(Op::popcount, b.apply(Op::and_, zeros_below, b.apply(Op::sub, value, 1)));
    }
    case Builtin::BI__builtin_memcpy: {
      // How a defaulted assignment operator copies an array member.
      if (!definition.isDefaulted()) break;
      auto array = [&](unsigned k) {
        return cast<UnaryOperator>(source.getArg(k)->IgnoreParenImpCasts())->getSubExpr();
      };
      Value* to = place(array(0));
      memory.copy(to, place(array(1)), array(0)->getType());
      return nullptr;
    }
    default: break;
  }
  if (std::optional<Op> op = float_op(callee.getName())) return b.apply(*op, scalar(source.getArg(0)));
  Expr::EvalResult constant;
  if (source.getType()->isArithmeticType() && source.EvaluateAsRValue(constant, unit.ast) &&
      !constant.HasSideEffects)
    return unit.globals.scalar_constant(b, constant.Val, source.getType(), here);
  if (const Expr* redirected = redirect_to_tic(unit, source)) return lower_instead(redirected);
  return std::nullopt;
}

ir::Value* FunctionLowering::count_bits(Op op, Value* value) {
  Value* in_low = b.apply(op, b.resize(value, ir::i32, false));
  if (value->type == ir::i32) return in_low;
  Value* in_high = b.apply(op, b.resize(b.apply(Op::lshr, value, 32), ir::i32, false));
  Value* in_both = b.apply(Op::add, in_high, in_low);
  return op == Op::popcount ? in_both : b.select(b.apply(Op::eq, in_high, 32), in_both, in_high);
}

std::optional<ir::Value*> FunctionLowering::try_intrinsic(const CallExpr& source,
                                                          const FunctionDecl& callee) {
  llvm::StringRef name = annotation_of(&callee);
  if (name == "atomic") return lower_atomic(source, callee.getName());
  if (name == "structure") return lower_structure(source, callee.getName());
  if (name == "gradient") return lower_gradient_builtin(source, callee);
  if (name == "layout")
    refuse("a layout tree is fixed at compile time; build it in the initialiser of a global");
  if (name == "print" || name == "check" || name == "assert" || name == "fail") {
    using Kind = Message::Kind;
    lower_message(source, llvm::StringSwitch<Kind>(name)
                              .Case("print", Kind::print)
                              .Case("check", Kind::check)
                              .Case("fail", Kind::bounds)
                              .Default(Kind::assertion));
    return nullptr;
  }
  if (name == "samples" || name == "stores") {
    b.emit(Op::texture_use, {b.load(ir::ref, place(source.getArg(0)))}, {name == "stores" ? 1 : 0});
    return nullptr;
  }
  if (name == "draw") {
    Value* words = place(source.getArg(0));
    ir::Instruction& draw = b.emit(Op::draw, {});
    for (int k = 0; k < std::ssize(ir::info(Op::draw).results); ++k)
      b.store(b.member(words, 4 * k), b.function.add_result(draw, ir::i32));
    return nullptr;
  }
  if (name != "element" && name != "list" && name != "extent" && name != "origin") return std::nullopt;
  ir::Values operands{b.load(ir::ref, place(source.getArg(0)))};
  for (const Expr* index : llvm::drop_begin(source.arguments())) operands.push_back(scalar(index));
  if (name == "element" || name == "list") {
    bool is_checked = unit.options.debug && operands.size() > 1;
    if (name == "list") operands.push_back(b.word(0));
    Value* element = b.make(Op::element, ir::ref, operands);
    if (is_checked) b.emit(name == "list" ? Op::check_list : Op::check_index, {element});
    return element;
  }
  int64_t axis = callee.getTemplateSpecializationArgs()->get(0).getAsIntegral().getExtValue();
  return b.make(name == "extent" ? Op::extent : Op::origin, ir::i32, operands, {axis});
}

ir::Value* FunctionLowering::lower_structure(const CallExpr& source, llvm::StringRef name) {
  std::optional<Op> named = ir::op_named(name);
  if (!named) refuse("tic has no builtin named '" + name.str() + "'");
  Op op = *named;
  Value* target = place(source.getArg(0));
  if (op == Op::deactivate_all) target = b.load(ir::ref, target);
  ir::Values operands{target};
  for (const Expr* number : llvm::drop_begin(source.arguments())) operands.push_back(scalar(number));
  if (!source.getType()->isVoidType()) return b.make(op, scalar_type(source.getType()), operands);
  b.emit(op, operands);
  return nullptr;
}

ir::Value* FunctionLowering::lower_atomic(const CallExpr& source, llvm::StringRef name) {
  QualType type = source.getType();
  unit.types.validate(source.getArg(0)->getType(), here);
  if (source.getArg(0)->getType().isConstQualified())
    refuse("'" + name.str() + "' changes its first argument, which is const here");
  ir::Values operands;
  for (const Expr* each : source.arguments()) operands.push_back(argument(each));
  ir::Type stored = scalar_type(type);
  if (name == "atomic_cas") return b.make(Op::cas, stored, operands);
  auto pick = [&](Op for_bool, Op for_float, Op for_signed, Op for_unsigned) {
    if (stored.is_integer()) return is_signed(type) ? for_signed : for_unsigned;
    return stored.is_bool() ? for_bool : for_float;
  };
  Op op = llvm::StringSwitch<Op>(name)
              .Case("atomic_add", pick(Op::or_, Op::fadd, Op::add, Op::add))
              .Case("atomic_min", pick(Op::and_, Op::fmin, Op::smin, Op::umin))
              .Case("atomic_max", pick(Op::or_, Op::fmax, Op::smax, Op::umax))
              .Case("atomic_and", Op::and_)
              .Case("atomic_or", Op::or_)
              .Case("atomic_xor", Op::xor_)
              .Default(Op::second);
  return b.make(Op::atomic, stored, operands, {static_cast<int64_t>(op)});
}

}  // namespace tic::compiler
