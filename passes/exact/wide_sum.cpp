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
int least_exponent(Type type) { return type == f32 ? -149 : -1074; }

}  // namespace

int64_t WideSum::bytes_for(Type type) { return 4 * (digit_count(type) + 1); }

Value* WideSum::word(Value* number) const { return b.item(storage, number, 4, digit_count(type) + 1); }

void WideSum::clear() const {
  b.for_range(b.word(0), b.word(digit_count(type) + 1), [&](Value* k) { b.store(word(k), b.word(0)); });
}

// Whoever makes a word wrap carries into the next, so the words end the same in any order.
void WideSum::add_digits(const Values& digits, Value* first, Value* is_negative, bool may_overhang) const {
  auto add = [&](Value* number, Word digit) {
    Word old(b, b.atomic(Op::add, word(number), select(Truth(b, is_negative), -digit, digit)));
    return Truth(b, b.select(is_negative, old < digit, old + digit < digit));
  };
  Word number(b, first), carry(b, b.word(0));
  for (Value* digit : digits) {
    Word with_carry = carry + digit;
    // A digit below the lowest is zero, and one above the highest only repeats the sign.
    Value* fits = may_overhang ? (number < digit_count(type)).value() : b.truth(true);
    Value* wraps = b.branch(
        fits, [&] { return Values{add(number, with_carry)}; }, [&] { return Values{b.truth(false)}; })[0];
    carry = one_if(wraps | (with_carry < carry));
    number = number + 1;
  }
  b.loop({number, carry}, [&](const Values& state) {
    Word next(b, state[0]), pending(b, state[1]);
    b.break_if((pending == 0) | (next >= digit_count(type)));
    return Values{next + 1, one_if(add(next, pending))};
  });
}

void WideSum::add_atomically(Value* term) const {
  const bool is_double = term->type == f64;
  const int64_t fraction_bits = is_double ? 20 : 23, special = INT32_MAX >> fraction_bits;
  Word top(b, is_double ? b.make(Op::high_word, i32, {term}) : b.bitcast(term, i32));
  Word exponent = (top >> fraction_bits) & special;
  Truth is_negative = Int(top) < 0;
  b.when(exponent - 1 < special - 1, [&] {
    Values significand{(top & ((1 << fraction_bits) - 1)) | 1 << fraction_bits};
    if (is_double) significand.insert(significand.begin(), b.make(Op::low_word, i32, {term}));
    Int position = Int(exponent) - (1 + least_exponent(type) - least_exponent(term->type));
    Word shift = Word(position) & 31, spilled(b, b.word(0));
    Values digits;
    for (Value* part : significand) {
      digits.push_back(part << shift | spilled);
      spilled = Word(b, part) >> 1 >> (31 - shift);
    }
    add_digits(joined(digits, {spilled}), position >> 5, is_negative, term->type != type);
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

Values WideSum::take_digits(Value* sign, const Values& start, const VisitDigit& visit) const {
  return tail(b.fold_range(b.word(0), b.word(digit_count(type)), joined({Word(b, sign) & 1}, start),
                           [&](Value* k, const Values& state) {
                             Word carry(b, state[0]), digit = (Word(b, sign) ^ b.load(i32, word(k))) + carry;
                             b.store(word(k), b.word(0));
                             return joined({one_if(digit < carry)}, visit(digit, k, tail(state, 1)));
                           }),
              1);
}

Value* WideSum::take_as_float(Value* sign) const {
  // The first four are of the highest digit that is not zero, and the last two of the latest digit.
  enum : uint8_t { top, top_number, below, rest, latest, earlier, count };
  Values end = take_digits(sign, Values(count, b.word(0)), [&](Value* digit, Value* k, const Values& state) {
    Truth is_top = Word(b, digit) != 0;
    Values next{digit, k, state[latest], state[earlier]};
    for (size_t part = 0; part < next.size(); ++part) next[part] = b.select(is_top, next[part], state[part]);
    return joined(next, {digit, Word(b, state[earlier]) | state[latest]});
  });
  Word zeros(b, b.apply(Op::clz, end[top])), next(b, end[below]);
  Word bits = end[top] << zeros | next >> 1 >> (31 - zeros), significand = bits >> 8;
  Word dropped = (bits & 0xff) | one_if((next << zeros | end[rest]) != 0);
  Int exponent(Word(b, end[top_number]) * 32 + (31 - 22) - zeros);
  Word rounded =
      (Word(min(exponent, 255) - 1) << 23) + significand + one_if(dropped + (significand & 1) > 0x80);
  Truth is_normal = (exponent > 0) & (Word(b, end[top]) != 0);
  return b.bitcast(select(is_normal, min(rounded, float_bits(f32, INFINITY)), 0), f32);
}

Value* WideSum::take_as_double(Value* sign) const {
  // A digit's weight is the square of `root`, since the weight itself may be out of range.
  const int least = least_exponent(f64), first_root = (least - 1) / 2;
  Values start{b.real(f64, 0), b.real(f64, std::ldexp(1.0, first_root)), b.real(f64, 0)};
  return take_digits(sign, start, [&](Value* digit, Value*, const Values& state) {
    Real scaled = Real(b, state[0]) * 0x1p-32 + b.make(Op::utof, f64, {digit}), root(b, state[1]);
    Real so_far = scaled * std::ldexp(1.0, least - 2 * first_root) * root * root;
    return Values{scaled, root * 0x1p16, select(Word(b, digit) != 0, so_far, state[2])};
  })[2];
}

Value* WideSum::take() const {
  Value *last = b.word(digit_count(type) - 1), *notes = b.word(digit_count(type));
  Word sign(Int(b, b.load(i32, word(last))) >> 31), infinities(b, b.load(i32, word(notes)));
  b.store(word(notes), b.word(0));
  Real size(b, type == f32 ? take_as_float(sign) : take_as_double(sign)),
      sum = select(sign != 0, -size, size);
  sum = select(infinities == plus_infinity, double{INFINITY}, sum);
  sum = select(infinities == minus_infinity, -double{INFINITY}, sum);
  return select(infinities == (plus_infinity | minus_infinity), b.constant(type, quiet_nan_bits(type)), sum);
}

}  // namespace tic::passes
