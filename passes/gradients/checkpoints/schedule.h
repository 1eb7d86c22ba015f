// Which trips of a loop have a checkpoint. Trips are numbered in base 2^bits. To reach a trip, the loop keeps
// each number that has some of its leading digits, then a digit no higher than its next one, then zeros. So a
// trip's slot depends on its number alone, and a GPU's host can follow the schedule without reading memory.
// With a stride, only each 2^stride_bits-th trip can have one, and it is those that are numbered so.
#pragma once

#include "ir/arithmetic.h"

namespace tic::passes {

class Schedule {
 public:
  Schedule(ir::Word bits, ir::Word stride_bits) : bits(bits), stride_bits(stride_bits) {}

  // For a loop of unknown length: three digits fit the slots.
  static ir::Word first_bits(ir::Int slots);
  // The most bits, up to `at_most`, with which that many trips fit the slots; 0 if they never do.
  static ir::Word bits_for(ir::Int trips, ir::Word stride_bits, ir::Int slots, ir::Int at_most);
  static int64_t slots_for_any_count(int bits) { return (30 / bits + 1) * ((1 << bits) - 1) + 1; }

  // How many digits the number of a loop's last trip has. That is also how often a trip may run.
  static ir::Size digits(const ir::Size& trips, int bits);
  static ir::Size least_slots(const ir::Size& trips) { return digits(trips, 1) + 1; }

  ir::Int slot_of(ir::Int trip) const;
  ir::Truth is_on_way_to(ir::Int trip, ir::Int goal) const;
  // The first run keeps single trips only at the start, in case the loop is short.
  ir::Truth is_kept_at_first(ir::Int trip) const;
  ir::Int last_kept_at_first(ir::Int trip) const;
  // The nearest checkpoint below a trip that has been reached.
  ir::Int before(ir::Int trip) const;

 private:
  ir::Int number_of(ir::Int trip) const { return trip >> ir::Int(stride_bits); }
  ir::Int trip_of(ir::Int number) const { return number << ir::Int(stride_bits); }
  ir::Truth has_number(ir::Int trip) const { return (ir::Word(trip) & ((1 << stride_bits) - 1)) == 0; }
  ir::Word zero_digits(ir::Int number) const;
  ir::Word highest_digit() const { return (1 << bits) - 1; }

  ir::Word bits, stride_bits;
};

}  // namespace tic::passes
