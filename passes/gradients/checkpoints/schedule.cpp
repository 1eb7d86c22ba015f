#include "passes/gradients/checkpoints/schedule.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int most_bits = 6, first_digits = 3;

Word counted(Op op, Word word) { return {word.builder(), word.builder().apply(op, word.value())}; }

}  // namespace

Word Schedule::first_bits(Int slots) {
  Word chosen(slots.builder(), slots.like(1));
  for (int bits = 2; bits <= most_bits; ++bits)
    chosen = select(first_digits * ((1 << bits) - 1) < slots, bits, chosen);
  return chosen;
}

Word Schedule::bits_for(Int trips, Word stride_bits, Int slots, Int at_most) {
  Word last = Word(max(trips - 1, 0)) >> stride_bits;
  Word top_bit = 31 - counted(Op::clz, last | 1), chosen(slots.builder(), slots.like(0));
  for (int bits = 1; bits <= most_bits; ++bits) {
    Word level = top_bit / bits, top_digit = last >> (level * bits);
    Int highest_slot(level * ((1 << bits) - 1) + top_digit);
    chosen = select((highest_slot < slots) & (bits <= at_most), bits, chosen);
  }
  return chosen;
}

Size Schedule::digits(const Size& trips, int bits) {
  Size last = Size::apply(Op::trunc, i32, {max(trips - 1, 1)});
  Size top_bit = 31 - Size::apply(Op::zext, i64, {Size::apply(Op::clz, i32, {last})});
  return top_bit / bits + 1;
}

Word Schedule::zero_digits(Int number) const {
  return (counted(Op::popcount, Word(~number & (number - 1))) & 31) / bits;
}

Int Schedule::slot_of(Int trip) const {
  Int number = number_of(trip);
  Word level = zero_digits(number), digit = (Word(number) >> (level * bits)) & highest_digit();
  return Int(level * highest_digit() + digit);
}

Truth Schedule::is_on_way_to(Int trip, Int goal) const {
  Word differences(number_of(trip ^ goal));
  differences = differences >> (zero_digits(number_of(trip)) * bits);
  return (differences <= highest_digit()) & has_number(trip);
}

Truth Schedule::is_kept_at_first(Int trip) const { return last_kept_at_first(trip) == trip; }

Int Schedule::last_kept_at_first(Int trip) const {
  Int number = number_of(trip);
  return trip_of(select(number <= Int(highest_digit()), number, number & Int(~highest_digit())));
}

Int Schedule::before(Int trip) const {
  Int number = number_of(trip);
  return trip_of(select(has_number(trip), number - Int(1 << (zero_digits(number) * bits)), number));
}

}  // namespace tic::passes
