#include "passes/gradients/schedule.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int most_bits = 6, first_digits = 3;

}  // namespace

Value* Schedule::first_bits(Builder& b, Value* slots) {
  Value* chosen = b.word(1);
  for (int bits = 2; bits <= most_bits; ++bits)
    chosen =
        b.select(b.apply(Op::slt, b.word(first_digits * ((1 << bits) - 1)), slots), b.word(bits), chosen);
  return chosen;
}

Value* Schedule::bits_for(Builder& b, Value* trips, Value* slots, Value* at_most) {
  Value* last = b.apply(Op::smax, b.apply(Op::sub, trips, 1), 0);
  Value* top_bit = b.apply(Op::sub, b.word(31), b.apply(Op::clz, b.apply(Op::or_, last, 1)));
  Value* chosen = b.word(0);
  for (int bits = 1; bits <= most_bits; ++bits) {
    Value* level = b.apply(Op::udiv, top_bit, bits);
    Value* top_digit = b.apply(Op::lshr, last, b.apply(Op::mul, level, bits));
    Value* highest_slot = b.apply(Op::add, b.apply(Op::mul, level, (1 << bits) - 1), top_digit);
    Value* suits =
        b.apply(Op::and_, b.apply(Op::slt, highest_slot, slots), b.apply(Op::sle, b.word(bits), at_most));
    chosen = b.select(suits, b.word(bits), chosen);
  }
  return chosen;
}

Value* Schedule::zero_digits(Value* trip) {
  Value* zeros = b.apply(Op::popcount, b.apply(Op::and_, b.invert(trip), b.apply(Op::sub, trip, 1)));
  return b.apply(Op::udiv, b.apply(Op::and_, zeros, 31), bits);
}

Value* Schedule::slot_of(Value* trip) {
  Value* level = zero_digits(trip);
  Value* digit = b.apply(Op::and_, b.apply(Op::lshr, trip, b.apply(Op::mul, level, bits)), highest_digit());
  return b.apply(Op::add, b.apply(Op::mul, level, highest_digit()), digit);
}

Value* Schedule::is_on_way_to(Value* trip, Value* goal) {
  Value* differences =
      b.apply(Op::lshr, b.apply(Op::xor_, trip, goal), b.apply(Op::mul, zero_digits(trip), bits));
  return b.apply(Op::ule, differences, highest_digit());
}

Value* Schedule::is_kept_at_first(Value* trip) { return b.apply(Op::eq, last_kept_at_first(trip), trip); }

Value* Schedule::last_kept_at_first(Value* trip) {
  return b.select(b.apply(Op::sle, trip, highest_digit()), trip,
                  b.apply(Op::and_, trip, b.invert(highest_digit())));
}

Value* Schedule::before(Value* trip) {
  return b.apply(Op::sub, trip, b.apply(Op::shl, b.word(1), b.apply(Op::mul, zero_digits(trip), bits)));
}

}  // namespace tic::passes
