#include "passes/gpu/workarounds/float_bits.h"

#include "ir/arithmetic.h"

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
  Real upper = Real(*b, b->make(Op::stof, f64, {high})) * 0x1p32;
  return upper + b->make(Op::utof, f64, {low});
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
  if (low != nullptr && !other.low->is(0)) sum.high = sum.high + ir::one_if(word(sum.low) < low);
  return sum;
}

Bits Bits::operator-(const Bits& other) const {
  Bits difference = by_word(Op::sub, other);
  if (low != nullptr && !other.low->is(0))
    difference.high = difference.high - ir::one_if(word(low) < other.low);
  return difference;
}

Bits Bits::operator*(const Bits& other) const {
  if (low == nullptr) return by_word(Op::mul, other);
  Bits upper = multiply_high(low_word(), other.low_word());
  upper = upper + high_word() * other.low_word();
  upper = upper + low_word() * other.high_word();
  return {*b, upper.high, word(low) * other.low};
}

Value* Bits::crosses_words(const Bits& count) const { return word((count & 32).high) != 0; }

Bits Bits::operator<<(const Bits& count) const {
  Word upper = word(high) << count.high;
  if (low == nullptr) return {*b, upper};
  Word lower = word(low) << count.high, halved = word(low) >> 1;
  upper = upper | halved >> (count ^ 31).high;
  return select(crosses_words(count), Bits(*b, lower, b->word(0)), Bits(*b, upper, lower));
}

Bits Bits::operator>>(const Bits& count) const {
  Word upper = word(high) >> count.high;
  if (low == nullptr) return {*b, upper};
  Word lower = word(low) >> count.high, doubled = word(high) << 1;
  lower = lower | doubled << (count ^ 31).high;
  return select(crosses_words(count), Bits(*b, b->word(0), upper), Bits(*b, upper, lower));
}

Value* Bits::is_below(const Bits& other, Op comparison) const {
  Value* by_high = b->apply(comparison, high, other.high);
  if (low == nullptr || other.low->is(0)) return by_high;
  Truth is_tied = word(high) == other.high;
  return by_high | (is_tied & (word(low) < other.low));
}

Bits select(Value* condition, const Bits& yes, const Bits& no) {
  Builder& b = *yes.b;
  return {b, b.select(condition, yes.high, no.high),
          yes.low != nullptr ? b.select(condition, yes.low, no.low) : nullptr};
}

}  // namespace tic::passes
