#include "passes/quantize/bit_planes.h"

#include <bit>

#include "ir/arithmetic.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_multiplier_digits = 9;

// With the sign.
size_t digits_for(Range range) {
  return 1 + std::bit_width(static_cast<uint64_t>(std::max({range.high, ~range.low, Wide{0}})));
}

size_t digits_for(const Planes& x, const Planes& y) { return std::max(x.digits.size(), y.digits.size()); }

}  // namespace

Planes PlaneArithmetic::make(Range range, Type type, const Digit& digit) const {
  if (!type.is_bool() && !Range::of(type).contains(range)) range = Range::of(type);
  Planes made{{}, range};
  const bool has_one_sign = range.low >= 0 || range.high < 0;
  for (size_t k = 0, count = digits_for(range); k < count; ++k)
    made.digits.push_back(k + 1 == count && has_one_sign ? b.word(range.low < 0 ? -1 : 0) : digit(k));
  return made;
}

Planes PlaneArithmetic::spread(Value* value, Range range) const {
  if (value->is_constant()) {
    const int64_t number = value->type.is_bool() ? static_cast<int64_t>(value->bits) : value->signed_bits();
    return make({number, number}, value->type, [&](size_t k) { return b.word(-(number >> k & 1)); });
  }
  Word bits(b, b.resize(value, i32, !value->type.is_bool()));
  return make(range, value->type, [&](size_t k) { return -(bits >> k & 1); });
}

Planes PlaneArithmetic::natural(const Values& digits) const {
  return {joined(digits, {b.word(0)}), {0, (Wide{1} << digits.size()) - 1}};
}

Planes PlaneArithmetic::indices(Value* first, int64_t cells, Range range) const {
  Values own;
  for (int64_t digit = 1; digit < cells; digit *= 2) {
    int64_t plane = 0;
    for (int64_t cell = 0; cell < cells; ++cell) plane |= int64_t{(cell & digit) != 0} << (32 / cells * cell);
    own.push_back(b.word(plane));
  }
  const Planes sum = add(spread(first, {range.low - cells, range.high}), natural(own), false, i32);
  return make(range, i32, [&](size_t k) { return sum[k]; });
}

Value* PlaneArithmetic::number_at(const Planes& x, Value* bit, Type type) const {
  const size_t sign = x.digits.size() - 1;
  Word number = -(Word(b, x[sign]) >> Word(b, bit) & 1);
  for (size_t k = sign; k-- > 0;) {
    const Word digit = Word(b, x[k]) >> Word(b, bit) & 1;
    number = number << 1 | digit;
  }
  return type.is_bool() ? (number != 0).value() : b.resize(number, type, true);
}

Planes PlaneArithmetic::as_unsigned(const Planes& x, Type type) const {
  if (x.range.low >= 0) return x;
  Values digits;
  for (int k = 0; k < type.bits(); ++k) digits.push_back(x[k]);
  return natural(digits);
}

Planes PlaneArithmetic::choose(Value* plane, const Planes& yes, const Planes& no) const {
  if (plane->is_constant()) return plane->is(0) ? no : yes;
  return make({std::min(yes.range.low, no.range.low), std::max(yes.range.high, no.range.high)}, i64,
              [&](size_t k) {
                return yes[k] == no[k] ? no[k] : (((Word(b, yes[k]) ^ no[k]) & plane) ^ no[k]).value();
              });
}

Planes PlaneArithmetic::add(const Planes& x, const Planes& y, bool subtracts, Type type) const {
  const Range term = subtracts ? Range{-y.range.high, -y.range.low} : y.range;
  Word carry(b, b.word(subtracts ? -1 : 0));
  return make({x.range.low + term.low, x.range.high + term.high}, type, [&](size_t k) {
    Word first(b, x[k]), second(b, subtracts ? b.invert(y[k]) : y[k]), one_of_two = first ^ second;
    Word digit = one_of_two ^ carry, both = first & second;
    carry = both | (one_of_two & carry);
    return digit;
  });
}

Planes PlaneArithmetic::multiply(const Planes& x, const Planes& y, Type type) const {
  const Planes zero = natural({});
  Planes product = zero;
  for (size_t k = 0; k < y.digits.size(); ++k)
    product = add(product, choose(y[k], shift_by(Op::shl, x, k, type), zero), k + 1 == y.digits.size(), type);
  return product;
}

Planes PlaneArithmetic::divide(const Planes& x, Wide divisor, bool gives_remainder) const {
  if (x.range.low < 0) {
    auto with_sign = [&](const Planes& y) {
      return choose(x.digits.back(), add(natural({}), y, true, i64), y);
    };
    const Planes size = with_sign(x);
    const Range sizes{0, std::max(-x.range.low, x.range.high)};
    return with_sign(divide(make(sizes, i64, [&](size_t k) { return size[k]; }), divisor, gives_remainder));
  }
  if (const auto power = static_cast<uint64_t>(divisor); std::has_single_bit(power))
    return gives_remainder ? make({0, divisor - 1}, i64, [&](size_t k) { return x[k]; })
                           : shift_by(Op::ashr, x, std::countr_zero(power), i64);
  Values quotient(x.digits.size(), b.word(0));
  Planes rest = x;
  for (size_t k = x.digits.size(); k-- > 0;) {
    const Wide part = divisor << k;
    if (part > rest.range.high) continue;
    const Planes less = add(rest, spread(b.constant(i64, static_cast<uint64_t>(part)), {}), true, i64);
    quotient[k] = b.invert(less.digits.back());
    const Planes kept = choose(quotient[k], less, rest);
    rest = make({0, part - 1}, i64, [&](size_t digit) { return kept[digit]; });
  }
  return gives_remainder ? rest
                         : make({0, x.range.high / divisor}, i64, [&](size_t k) { return quotient[k]; });
}

Planes PlaneArithmetic::combine_bits(Op op, const Planes& x, const Planes& y, Type type) const {
  const Wide top = (Wide{1} << (digits_for(x, y) - 1)) - 1;
  Range range{x.range.low >= 0 && y.range.low >= 0 ? 0 : ~top, top};
  for (const Planes* mask : {&x, &y})
    if (op == Op::and_ && mask->range.low >= 0) range = {0, std::min(range.high, mask->range.high)};
  return make(range, type, [&](size_t k) { return b.apply(op, x[k], y[k]); });
}

Planes PlaneArithmetic::shift_by(Op op, const Planes& x, size_t count, Type type) const {
  if (op != Op::shl)
    return make({x.range.low >> count, x.range.high >> count}, i64, [&](size_t k) { return x[k + count]; });
  const Wide factor = Wide{1} << count;
  return make({x.range.low * factor, x.range.high * factor}, type,
              [&](size_t k) { return k < count ? b.word(0) : x[k - count]; });
}

Planes PlaneArithmetic::shift(Op op, Planes x, const Planes& count, Type type) const {
  if (op == Op::lshr) x = as_unsigned(x, type);
  for (size_t k = 0; 1 << k < type.bits(); ++k)
    if (!count[k]->is(0)) x = choose(count[k], shift_by(op, x, size_t{1} << k, type), x);
  return make(x.range, type, [&](size_t k) { return x[k]; });
}

Value* PlaneArithmetic::is_less(const Planes& x, const Planes& y) const {
  return add(x, y, true, i64).digits.back();
}

Value* PlaneArithmetic::differs(const Planes& x, const Planes& y) const {
  Word any(b, b.word(0));
  for (size_t k = 0; k < digits_for(x, y); ++k) any = any | (Word(b, x[k]) ^ y[k]);
  return any;
}

std::optional<Planes> PlaneArithmetic::apply(const Instruction& each,
                                             const std::vector<Planes>& operands) const {
  const Type type = each.result()->type, from = each.operands.back()->type;
  if (type.is_float() || type.bytes() > 4) return std::nullopt;
  const Planes &x = operands.front(), &y = operands.back();
  auto is_below = [&](const Planes& low, const Planes& high) {
    return each.has_any(is_signed) ? is_less(low, high)
                                   : is_less(as_unsigned(low, from), as_unsigned(high, from));
  };
  switch (each.op) {
    case Op::add:
    case Op::sub: return add(x, y, each.op == Op::sub, type);
    case Op::mul:
      if (std::min(x.digits.size(), y.digits.size()) > max_multiplier_digits) return std::nullopt;
      return x.digits.size() < y.digits.size() ? multiply(y, x, type) : multiply(x, y, type);
    case Op::sdiv:
    case Op::udiv:
    case Op::srem:
    case Op::urem: {
      if (!y.range.is_single() || y.range.low <= 0) return std::nullopt;
      const bool is_natural = each.op == Op::udiv || each.op == Op::urem;
      const Planes result = divide(is_natural ? as_unsigned(x, from) : x, y.range.low,
                                   each.op == Op::srem || each.op == Op::urem);
      return make(result.range, type, [&](size_t k) { return result[k]; });
    }
    case Op::and_:
    case Op::or_:
    case Op::xor_: return combine_bits(each.op, x, y, type);
    case Op::shl:
    case Op::lshr:
    case Op::ashr: return shift(each.op, x, y, type);
    case Op::eq: return natural({b.invert(differs(x, y))});
    case Op::ne: return natural({differs(x, y)});
    case Op::in_range:
    case Op::slt:
    case Op::ult: return natural({is_below(x, y)});
    case Op::sle:
    case Op::ule: return natural({b.invert(is_below(y, x))});
    case Op::smin:
    case Op::umin: return choose(is_below(x, y), x, y);
    case Op::smax:
    case Op::umax: return choose(is_below(x, y), y, x);
    case Op::select: return choose(x[0], operands[1], y);
    case Op::zext: return as_unsigned(x, from);
    case Op::sext: return x;
    case Op::trunc: return make(x.range, type, [&](size_t k) { return x[k]; });
    default: return std::nullopt;
  }
}

}  // namespace tic::passes
