// Values with operators, so that code which builds arithmetic reads as arithmetic:
//
//   Word chunks = clamp(Word(b, count) / grain, 1, max_chunks);
//
// Each operator appends one instruction. Its other operand may be a plain Value*, a number or a Size.
#pragma once

#include "ir/builder.h"

namespace tic::ir {

class Built {
 public:
  Built(Builder& builder, Value* value) : b(&builder), built(value) {}

  // A template, so that C++'s own operators on pointers and bools never apply.
  template <class Pointer>
    requires std::same_as<Pointer, Value*> || std::same_as<Pointer, const Value*>
  operator Pointer() const {  // NOLINT(google-explicit-constructor)
    return built;
  }
  Value* operator->() const { return built; }
  Value* value() const { return built; }
  Builder& builder() const { return *b; }

  // An operand as a value of this one's type.
  Value* like(Value* other) const { return other; }
  Value* like(const Built& other) const { return other.built; }
  Value* like(std::integral auto number) const {
    return built->type.is_float() ? like(static_cast<double>(number)) : b->constant(built->type, number);
  }
  Value* like(double number) const { return b->real(built->type, number); }
  Value* like(const Size& size) const { return b->size(size, built->type); }

 private:
  Builder* b;
  Value* built;
};

template <class Other, class Class>
concept OperandOf = std::same_as<Other, Class> || std::same_as<Other, Value*> || std::same_as<Other, Size> ||
                    std::is_arithmetic_v<Other>;

// Defines `name` for a value of `Class` on either side. `swapped` exchanges the op's operands.
#define TIC_BINARY(Result, Class, name, op, swapped)                                    \
  friend Result name(const Class& x, const OperandOf<Class> auto& y) {                  \
    return {x.builder(), x.builder().apply_ordered(op, x.value(), x.like(y), swapped)}; \
  }                                                                                     \
  template <OperandOf<Class> Other>                                                     \
    requires(!std::same_as<Other, Class>)                                               \
  friend Result name(const Other& x, const Class& y) {                                  \
    return {y.builder(), y.builder().apply_ordered(op, y.like(x), y.value(), swapped)}; \
  }
#define TIC_COMPARISONS(Class, equal, unequal, less, at_most) \
  TIC_BINARY(Truth, Class, operator==, equal, false)          \
  TIC_BINARY(Truth, Class, operator!=, unequal, false)        \
  TIC_BINARY(Truth, Class, operator<, less, false)            \
  TIC_BINARY(Truth, Class, operator<=, at_most, false)        \
  TIC_BINARY(Truth, Class, operator>, less, true)             \
  TIC_BINARY(Truth, Class, operator>=, at_most, true)

class Truth : public Built {
 public:
  using Built::Built;

  TIC_BINARY(Truth, Truth, operator&, Op::and_, false)
  TIC_BINARY(Truth, Truth, operator|, Op::or_, false)
  TIC_BINARY(Truth, Truth, operator^, Op::xor_, false)
  Truth operator!() const { return {builder(), builder().invert(value())}; }
};

// An integer of any width, scalar or in lanes. Values have no sign, so the class says which ops to build.
template <bool Signed>
class Integer : public Built {
 public:
  using Built::Built;
  explicit Integer(const Integer<!Signed>& other) : Built(other) {}

  TIC_BINARY(Integer, Integer, operator+, Op::add, false)
  TIC_BINARY(Integer, Integer, operator-, Op::sub, false)
  TIC_BINARY(Integer, Integer, operator*, Op::mul, false)
  TIC_BINARY(Integer, Integer, operator/, Signed ? Op::sdiv : Op::udiv, false)
  TIC_BINARY(Integer, Integer, operator%, Signed ? Op::srem : Op::urem, false)
  TIC_BINARY(Integer, Integer, operator&, Op::and_, false)
  TIC_BINARY(Integer, Integer, operator|, Op::or_, false)
  TIC_BINARY(Integer, Integer, operator^, Op::xor_, false)
  TIC_BINARY(Integer, Integer, operator<<, Op::shl, false)
  TIC_BINARY(Integer, Integer, operator>>, Signed ? Op::ashr : Op::lshr, false)
  TIC_BINARY(Integer, Integer, min, Signed ? Op::smin : Op::umin, false)
  TIC_BINARY(Integer, Integer, max, Signed ? Op::smax : Op::umax, false)
  TIC_COMPARISONS(Integer, Op::eq, Op::ne, Signed ? Op::slt : Op::ult, Signed ? Op::sle : Op::ule)
  Integer operator~() const { return {builder(), builder().invert(value())}; }
  Integer operator-() const { return 0 - *this; }
  friend Integer clamp(const Integer& x, const auto& low, const auto& high) { return min(max(x, low), high); }

  Integer resized(Type type) const { return {builder(), builder().resize(value(), type, Signed)}; }
};

using Word = Integer<false>;
using Int = Integer<true>;

// Its ops take the builder's float mode.
class Real : public Built {
 public:
  using Built::Built;

  TIC_BINARY(Real, Real, operator+, Op::fadd, false)
  TIC_BINARY(Real, Real, operator-, Op::fsub, false)
  TIC_BINARY(Real, Real, operator*, Op::fmul, false)
  TIC_BINARY(Real, Real, operator/, Op::fdiv, false)
  TIC_BINARY(Real, Real, min, Op::fmin, false)
  TIC_BINARY(Real, Real, max, Op::fmax, false)
  TIC_COMPARISONS(Real, Op::feq, Op::fne, Op::flt, Op::fle)
  Real operator-() const { return apply(Op::fneg); }
  Real abs() const { return apply(Op::fabs); }
  Real sqrt() const { return apply(Op::sqrt); }
  Real floor() const { return apply(Op::floor); }
  Real ceil() const { return apply(Op::ceil); }
  Real rint() const { return apply(Op::rint); }

 private:
  Real apply(Op op) const { return {builder(), builder().apply(op, value())}; }
};

#undef TIC_COMPARISONS
#undef TIC_BINARY

template <std::derived_from<Built> Class>
Class select(const Truth& condition, const Class& yes, const OperandOf<Class> auto& no) {
  return {yes.builder(), yes.builder().select(condition, yes, yes.like(no))};
}

template <std::derived_from<Built> Class, OperandOf<Class> Other>
  requires(!std::same_as<Other, Class>)
Class select(const Truth& condition, const Other& yes, const Class& no) {
  return {no.builder(), no.builder().select(condition, no.like(yes), no)};
}

// 1 or 0.
inline Word one_if(const Truth& condition, Type type = i32) {
  return {condition.builder(), condition.builder().resize(condition, type, false)};
}

}  // namespace tic::ir
