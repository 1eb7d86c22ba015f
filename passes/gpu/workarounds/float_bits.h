// Integer arithmetic on the bits of a float or a double, which no driver's float rules can change.
// A double's bits are two words, since a device with doubles need not have 64-bit integers.
#pragma once

#include "ir/arithmetic.h"

namespace tic::passes {

// An integer of one word or two. Each operator builds its instructions; both operands have the same width.
class Bits {
 public:
  Bits(ir::Builder& builder, ir::Value* high, ir::Value* low = nullptr) : b(&builder), high(high), low(low) {}
  // The encoding of a float or a double, and the reverse.
  static Bits of(ir::Builder& builder, ir::Value* real);
  ir::Value* as_real() const;
  // The signed number, converted to the float type of its width.
  ir::Value* to_real() const;

  // These three have this one's width.
  Bits constant(uint64_t value) const;
  Bits extended(const Bits& signed_word) const;
  Bits one_if(ir::Value* condition) const;

  Bits high_word() const { return {*b, high}; }
  Bits low_word() const { return {*b, low != nullptr ? low : high}; }
  uint64_t sign_mask() const { return uint64_t{1} << (low != nullptr ? 63 : 31); }

  Bits operator+(const Bits& other) const;
  Bits operator-(const Bits& other) const;
  Bits operator*(const Bits& other) const;
  Bits operator&(const Bits& other) const { return by_word(ir::Op::and_, other); }
  Bits operator|(const Bits& other) const { return by_word(ir::Op::or_, other); }
  Bits operator^(const Bits& other) const { return by_word(ir::Op::xor_, other); }
  Bits operator+(uint64_t value) const { return *this + constant(value); }
  Bits operator-(uint64_t value) const { return *this - constant(value); }
  Bits operator&(uint64_t value) const { return *this & constant(value); }
  Bits operator|(uint64_t value) const { return *this | constant(value); }
  Bits operator^(uint64_t value) const { return *this ^ constant(value); }
  // The count is one word, and is taken modulo the width. Both shifts bring in zeros.
  Bits operator<<(const Bits& count) const;
  Bits operator>>(const Bits& count) const;
  Bits operator<<(int count) const { return *this << Bits(*b, b->word(count)); }
  Bits operator>>(int count) const { return *this >> Bits(*b, b->word(count)); }
  // Any other op, of a one-word integer and a constant.
  Bits apply(ir::Op op, int value) const { return {*b, b->apply(op, high, value)}; }

  // `comparison` is `ult` or `slt`.
  ir::Value* is_below(const Bits& other, ir::Op comparison = ir::Op::ult) const;
  friend Bits select(ir::Value* condition, const Bits& yes, const Bits& no);

 private:
  Bits by_word(ir::Op op, const Bits& other) const;
  ir::Word word(ir::Value* value) const { return {*b, value}; }
  ir::Value* crosses_words(const Bits& count) const;

  ir::Builder* b;
  ir::Value *high, *low;  // `low` is null if there is one word
};

// What lies where in the bits of a float or a double.
struct Encoding {
  explicit Encoding(ir::Type type)
      : fraction_bits(type == ir::f32 ? 23 : 52), bias(type == ir::f32 ? 127 : 1023), sign(type.sign_bit()) {}

  // The bits of a number with this in its exponent field, and no fraction.
  uint64_t with_exponent(int field) const { return static_cast<uint64_t>(field) << fraction_bits; }
  uint64_t implicit_one() const { return with_exponent(1); }
  uint64_t infinity() const { return with_exponent(2 * bias + 1); }

  int fraction_bits, bias;
  uint64_t sign;
};

}  // namespace tic::passes
