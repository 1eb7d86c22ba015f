#include "passes/gpu/float_bits.h"

namespace tic::passes {
using namespace ir;
namespace {

// The upper word of a product, from half words.
Bits multiply_high(const Bits& x, const Bits& y) {
  constexpr uint64_t half = 0xffff;
  Bits x_high = x >> 16, y_high = y >> 16, x_low = x & half, y_low = y & half;
  Bits lowest = x_low * y_low >> 16;
  Bits first = x_high * y_low + lowest;
  Bits first_low = first & half, first_high = first >> 16;
  Bits second = (x_low * y_high + first_low) >> 16;
  return x_high * y_high + first_high + second;
}

}  // namespace

Bits Bits::of(Builder& builder, Value* real) {
  if (real->type == f32) return {builder, builder.bitcast(real, i32)};
  return {builder, builder.make(Op::high_word, i32, {real}), builder.make(Op::low_word, i32, {real})};
}

Value* Bits::as_real() const {
  if (low == nullptr) return b->bitcast(high, f32);
  // A driver keeps this in registers.
  Value* pair = b->local(8);
  b->write(pair, b->word(0), 0, low);
  b->write(pair, b->word(0), 4, high);
  return b->read(f64, pair, b->word(0), 0);
}

Value* Bits::to_real() const {
  if (low == nullptr) return b->make(Op::stof, f32, {high});
  Value* upper = b->apply(Op::fmul, b->make(Op::stof, f64, {high}), b->real(f64, 0x1p32));
  return b->apply(Op::fadd, upper, b->make(Op::utof, f64, {low}));
}

Bits Bits::constant(uint64_t value) const {
  Value* last = b->constant(i32, value & UINT32_MAX);
  return low == nullptr ? Bits(*b, last) : Bits(*b, b->constant(i32, value >> 32), last);
}

Bits Bits::extended(const Bits& signed_word) const {
  return low == nullptr ? signed_word : Bits(*b, signed_word.apply(Op::ashr, 31).high, signed_word.high);
}

Bits Bits::one_if(Value* condition) const {
  Value* last = b->resize(condition, i32, false);
  return low == nullptr ? Bits(*b, last) : Bits(*b, b->word(0), last);
}

Bits Bits::by_word(Op op, const Bits& other) const {
  return {*b, b->apply(op, high, other.high), low != nullptr ? b->apply(op, low, other.low) : nullptr};
}

Bits Bits::operator+(const Bits& other) const {
  Bits sum = by_word(Op::add, other);
  if (low != nullptr && !other.low->is(0))
    sum.high = b->apply(Op::add, sum.high, b->resize(b->apply(Op::ult, sum.low, low), i32, false));
  return sum;
}

Bits Bits::operator-(const Bits& other) const {
  Bits difference = by_word(Op::sub, other);
  if (low != nullptr && !other.low->is(0))
    difference.high =
        b->apply(Op::sub, difference.high, b->resize(b->apply(Op::ult, low, other.low), i32, false));
  return difference;
}

Bits Bits::operator*(const Bits& other) const {
  if (low == nullptr) return by_word(Op::mul, other);
  Bits upper = multiply_high(low_word(), other.low_word());
  upper = upper + high_word() * other.low_word();
  upper = upper + low_word() * other.high_word();
  return {*b, upper.high, b->apply(Op::mul, low, other.low)};
}

Value* Bits::crosses_words(const Bits& count) const { return b->apply(Op::ne, (count & 32).high, 0); }

Bits Bits::operator<<(const Bits& count) const {
  Value* upper = b->apply(Op::shl, high, count.high);
  if (low == nullptr) return {*b, upper};
  Value *lower = b->apply(Op::shl, low, count.high), *halved = b->apply(Op::lshr, low, 1);
  upper = b->apply(Op::or_, upper, b->apply(Op::lshr, halved, (count ^ 31).high));
  return select(crosses_words(count), Bits(*b, lower, b->word(0)), Bits(*b, upper, lower));
}

Bits Bits::operator>>(const Bits& count) const {
  Value* upper = b->apply(Op::lshr, high, count.high);
  if (low == nullptr) return {*b, upper};
  Value *lower = b->apply(Op::lshr, low, count.high), *doubled = b->apply(Op::shl, high, 1);
  lower = b->apply(Op::or_, lower, b->apply(Op::shl, doubled, (count ^ 31).high));
  return select(crosses_words(count), Bits(*b, b->word(0), upper), Bits(*b, upper, lower));
}

Value* Bits::is_below(const Bits& other, Op comparison) const {
  Value* by_high = b->apply(comparison, high, other.high);
  if (low == nullptr || other.low->is(0)) return by_high;
  Value* is_tied = b->apply(Op::eq, high, other.high);
  return b->apply(Op::or_, by_high, b->apply(Op::and_, is_tied, b->apply(Op::ult, low, other.low)));
}

Bits select(Value* condition, const Bits& yes, const Bits& no) {
  Builder& b = *yes.b;
  return {b, b.select(condition, yes.high, no.high),
          yes.low != nullptr ? b.select(condition, yes.low, no.low) : nullptr};
}

Veil::Veil(Function& task) : start(task) { start.region = &prologue; }

Value* Veil::zero() {
  // No dispatch has 2^31 groups.
  if (hidden_zero == nullptr) hidden_zero = start.apply(Op::lshr, start.make(Op::group_id, i32, {}), 31);
  return hidden_zero;
}

Value* Veil::cover(Builder& builder, Value* value) {
  if (value->type.is_bool()) {
    if (hidden_false == nullptr) hidden_false = start.apply(Op::ne, zero(), 0);
    return builder.apply(Op::xor_, value, hidden_false);
  }
  if (value->type.is_integer())
    return builder.apply(Op::xor_, value, builder.resize(zero(), value->type, false));
  Bits bits = Bits::of(builder, value);
  return (bits ^ Bits(builder, zero(), value->type == f64 ? zero() : nullptr)).as_real();
}

Value* Veil::constant(Value* value) {
  Value*& hidden = constants[value];
  if (hidden == nullptr) {
    Bits zeros(start, zero(), value->type == f64 ? zero() : nullptr);
    hidden = (zeros ^ value->bits).as_real();
  }
  return hidden;
}

bool Veil::finish() {
  start.region = &start.function.body;
  prepend(start, [&] {
    for (Instruction* instruction : prologue.body) start.insert(*instruction);
  });
  return !prologue.body.empty();
}

}  // namespace tic::passes
