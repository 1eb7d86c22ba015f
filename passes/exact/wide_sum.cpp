#include "passes/exact/wide_sum.h"

#include <cmath>

#include "ir/arithmetic.h"

namespace tic::passes {
using namespace ir;
namespace {

// A NaN sets both.
constexpr int64_t plus_infinity = 1, minus_infinity = 2;

// With a sign, and room for 2^42 of the largest floats.
int64_t digit_count(Type type) { return type == f32 ? 10 : 67; }

}  // namespace

int64_t WideSum::bytes_for(Type type) { return 4 * (digit_count(type) + 1); }

Value* WideSum::word(Value* number) const {
  return b.make(Op::index, ref, {storage, number}, {4, digit_count(type) + 1});
}

void WideSum::clear() const {
  b.for_range(b.word(0), b.word(digit_count(type) + 1), [&](Value* k) { b.store(word(k), b.word(0)); });
}

// Whoever makes a word wrap carries into the next, so the words end the same in any order.
void WideSum::add_digits(const Values& digits, Value* first, Value* is_negative) const {
  auto add = [&](Value* number, Word digit) {
    Word old(b, b.atomic(Op::add, word(number), select(Truth(b, is_negative), -digit, digit)));
    return Truth(b, b.select(is_negative, old < digit, old + digit < digit));
  };
  Word number(b, first), carry(b, b.word(0));
  for (Value* digit : digits) {
    Word with_carry = carry + digit;
    carry = one_if(add(number, with_carry) | (with_carry < carry));
    number = number + 1;
  }
  b.loop({number, carry}, [&](const Values& state) {
    Word next(b, state[0]), pending(b, state[1]);
    b.break_if((pending == 0) | (next >= digit_count(type)));
    return Values{next + 1, one_if(add(next, pending))};
  });
}

void WideSum::add_atomically(Value* term) const {
  const int64_t fraction_bits = type == f32 ? 23 : 20, special = INT32_MAX >> fraction_bits;
  Word top(b, type == f32 ? b.bitcast(term, i32) : b.make(Op::high_word, i32, {term}));
  Word exponent = (top >> fraction_bits) & special;
  Truth is_negative = Int(top) < 0;
  b.when(exponent - 1 < special - 1, [&] {
    Values significand{(top & ((1 << fraction_bits) - 1)) | 1 << fraction_bits};
    if (type == f64) significand.insert(significand.begin(), b.make(Op::low_word, i32, {term}));
    Word shift = (exponent - 1) & 31, spilled(b, b.word(0));
    Values digits;
    for (Value* part : significand) {
      digits.push_back(part << shift | spilled);
      spilled = Word(b, part) >> 1 >> (31 - shift);
    }
    add_digits(joined(digits, {spilled}), (exponent - 1) >> 5, is_negative);
  });
  b.when(exponent == special, [&] {
    Word infinity = select(is_negative, Word(b, b.word(minus_infinity)), plus_infinity);
    Truth is_nan = Real(b, term) != term;
    b.atomic(Op::or_, word(b.word(digit_count(type))),
             select(is_nan, plus_infinity | minus_infinity, infinity));
  });
}

Value* WideSum::is_empty() const {
  Values seen = b.fold_range(
      b.word(0), b.word(digit_count(type) + 1), {b.word(0)},
      [&](Value* k, const Values& bits) { return Values{Word(b, b.load(i32, word(k))) | bits[0]}; });
  return Word(b, seen[0]) == 0;
}

Value* WideSum::take() const {
  Value *last = b.word(digit_count(type) - 1), *notes = b.word(digit_count(type));
  Word sign(Int(b, b.load(i32, word(last))) >> 31), infinities(b, b.load(i32, word(notes)));
  b.store(word(notes), b.word(0));
  // A digit's weight is the square of `root`, since the weight itself may be out of range.
  const int least_exponent = type == f32 ? -149 : -1074, first_root = (least_exponent - 1) / 2;
  Values start{sign & 1, b.real(type, 0), b.real(type, std::ldexp(1.0, first_root)), b.real(type, 0)};
  Values end = b.fold_range(b.word(0), notes, start, [&](Value* k, const Values& state) {
    Word carry(b, state[0]), digit = (sign ^ b.load(i32, word(k))) + carry;
    b.store(word(k), b.word(0));
    Real scaled = Real(b, state[1]) * 0x1p-32 + b.make(Op::utof, type, {digit}), root(b, state[2]);
    Real so_far = scaled * std::ldexp(1.0, least_exponent - 2 * first_root) * root * root;
    return Values{one_if(digit < carry), scaled, root * 0x1p16, select(digit != 0, so_far, state[3])};
  });
  Real size(b, end[3]), sum = select(sign != 0, -size, size);
  sum = select(infinities == plus_infinity, double{INFINITY}, sum);
  sum = select(infinities == minus_infinity, -double{INFINITY}, sum);
  return select(infinities == (plus_infinity | minus_infinity), b.constant(type, quiet_nan_bits(type)), sum);
}

}  // namespace tic::passes
