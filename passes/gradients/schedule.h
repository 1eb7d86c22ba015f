// Which trips of a loop have a checkpoint. Trips are numbered in base 2^bits. To reach a trip, the loop keeps
// each number that has some of its leading digits, then a digit no higher than its next one, then zeros. So a
// trip's slot depends on its number alone, and a GPU's host can follow the schedule without reading memory.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

class Schedule {
 public:
  Schedule(ir::Builder& builder, ir::Value* bits) : b(builder), bits(bits) {}

  // For a loop of unknown length: three digits fit the slots.
  static ir::Value* first_bits(ir::Builder& builder, ir::Value* slots);
  // The most bits, up to `at_most`, with which that many trips fit the slots; 0 if they never do.
  static ir::Value* bits_for(ir::Builder& builder, ir::Value* trips, ir::Value* slots, ir::Value* at_most);
  static int64_t slots_for_any_count(int bits) { return (30 / bits + 1) * ((1 << bits) - 1) + 1; }

  ir::Value* slot_of(ir::Value* trip);
  ir::Value* is_on_way_to(ir::Value* trip, ir::Value* goal);
  // The first run keeps single trips only at the start, in case the loop is short.
  ir::Value* is_kept_at_first(ir::Value* trip);
  ir::Value* last_kept_at_first(ir::Value* trip);
  // The nearest checkpoint below a trip that has been reached.
  ir::Value* before(ir::Value* trip);

 private:
  ir::Value* zero_digits(ir::Value* trip);
  ir::Value* highest_digit() { return b.apply(ir::Op::sub, b.apply(ir::Op::shl, b.word(1), bits), 1); }

  ir::Builder& b;
  ir::Value* bits;
};

}  // namespace tic::passes
