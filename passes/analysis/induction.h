// The counters of serial loops, the exits that test them, and how many trips those allow.
#pragma once

#include "passes/analysis/affine.h"

namespace tic::passes {

// An argument of a `loop` to which each trip adds the same amount, with wrapping.
struct Counter {
  ir::Value *value, *first;
  size_t position;  // among the loop's arguments
  Affine step;      // of invariant values, which may be computed in the body
};

std::optional<Counter> as_counter(ir::Value* value);

// Of an argument of a `loop`, among those.
size_t carried_position(const ir::Value* carried);

// Whether each trip of its loop shifts the argument right or divides it. If it starts at or above zero, it
// then falls to zero within as many trips as it has bits.
bool is_halved(const ir::Value* value);

// An exit is taken once `counter + offset` comes to `bound`. The counter's step is a constant other than 0.
struct Limit {
  enum class Stop : uint8_t { at_or_past, past, exactly_at };

  const ir::Instruction* exit;
  Counter counter;
  int64_t step, offset;
  ir::Value* bound;  // may change from trip to trip
  Stop stop;
  bool is_unsigned;
};

std::vector<Limit> limits_of(const ir::Instruction& loop);

// The limit of a loop that nothing else can end, if its bound is invariant and its trips can be counted.
std::optional<Limit> as_counted(const ir::Instruction& loop);

// How often a counted loop passes its exit, where its start and its bound are constants.
std::optional<uint64_t> constant_trips(const Limit& counted);

// The same for any counter of up to 32 bits, as an i64. `bound` stands in for the limit's own. A counter that
// wraps without ever coming to its bound gives `endless_trips`.
inline constexpr int64_t endless_trips = int64_t{1} << 56;
ir::Value* build_trips(ir::Builder& builder, const Limit& counted, ir::Value* bound);

// Runs a loop of any form on the values that are constant. Gives how often its body is entered before an exit
// is certain to be taken, if that is at most `most`.
std::optional<size_t> count_entries(const ir::Instruction& loop, size_t most);

}  // namespace tic::passes
