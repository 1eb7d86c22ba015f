#include "compiler/frontend/bodies/arithmetic.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
using ir::Value;

Value* convert(Body& body, Value* value, QualType from, QualType to) {
  ir::Builder& b = body.b;
  ir::Type source = value->type, target = body.scalar_type(to);
  if (source == target) return value;
  if (target.is_bool()) return b.apply(source.is_float() ? Op::fne : Op::ne, value, 0);
  if (source.is_float()) {
    if (target.is_float()) return b.make(Op::fconvert, target, {value});
    return b.make(is_signed(to) ? Op::ftos : Op::ftou, target, {value});
  }
  if (!target.is_float()) return b.resize(value, target, is_signed(from));
  // A narrow integer fits a signed word, which converts fastest.
  if (source.bytes() < 4) return b.make(Op::stof, target, {b.resize(value, ir::i32, is_signed(from))});
  return b.make(is_signed(from) ? Op::stof : Op::utof, target, {value});
}

Op op_for(const Body& body, BinaryOperatorKind kind, QualType type) {
  auto pick = [&](Op for_float, Op for_signed, Op for_unsigned) {
    if (type->isFloatingType()) return for_float;
    return is_signed(type) ? for_signed : for_unsigned;
  };
  switch (kind) {
    case BO_Add: return pick(Op::fadd, Op::add, Op::add);
    case BO_Sub: return pick(Op::fsub, Op::sub, Op::sub);
    case BO_Mul: return pick(Op::fmul, Op::mul, Op::mul);
    case BO_Div: return pick(Op::fdiv, Op::sdiv, Op::udiv);
    case BO_Rem: return is_signed(type) ? Op::srem : Op::urem;
    case BO_Shl: return Op::shl;
    case BO_Shr: return is_signed(type) ? Op::ashr : Op::lshr;
    case BO_And: return Op::and_;
    case BO_Or: return Op::or_;
    case BO_Xor: return Op::xor_;
    case BO_EQ: return pick(Op::feq, Op::eq, Op::eq);
    case BO_NE: return pick(Op::fne, Op::ne, Op::ne);
    case BO_LT:
    case BO_GT: return pick(Op::flt, Op::slt, Op::ult);
    case BO_LE:
    case BO_GE: return pick(Op::fle, Op::sle, Op::ule);
    default: body.refuse(pointer_as_number);
  }
}

Value* arithmetic(Body& body, BinaryOperatorKind kind, Value* left, Value* right, QualType type) {
  // Only an enum with bool beneath it gets here unpromoted.
  if (left->type.is_bool()) left = body.b.resize(left, ir::i32, false);
  right = body.b.resize(right, left->type, false);
  if (kind == BO_GT || kind == BO_GE) std::swap(left, right);
  return body.b.apply(op_for(body, kind, type), left, right);
}

}  // namespace tic::compiler
