// A function flattened into steps on numbered slots. With jumps in place of regions, an invocation can stop
// at a barrier and go on later.
#pragma once

#include "ir/interpreter/arithmetic.h"
#include "ir/interpreter/memory.h"

namespace tic::ir::interpreter {

// The frequent ops have an action of their own. The others are run from their instruction.
enum class Action : uint8_t {
  compute,
  compute_lanes,
  require_defined,
  constant,  // `number`
  copy,
  select,  // `number` is the condition's slot
  jump,    // to step `b`
  jump_unless,
  local,  // the frame's local number `a`
  member,
  index,  // `number` is the stride
  load,
  store,
  load_reference,
  store_reference,
  read,
  write,
  group,
  invocation,
  call,
  repeat_region,  // the region follows, and `b` is the step after it
  wait,           // for the other invocations of the group
  end,
  other
};

struct Step {
  Action action;
  Op op;
  uint8_t lanes = 1, bytes = 0;  // of the value made or stored
  uint32_t to = 0, a = 0, b = 0;
  uint32_t c = 0;  // `index`: the count; `load`: is a bool; `read`, `write`: 64 less the index's bits
  int64_t number = 0;
  Arithmetic arithmetic = nullptr;
  const Instruction* source = nullptr;
};

struct Code {
  Code(const Function& function, const Options& options, Memory& memory);

  // A vector has a slot for each lane, from this one on.
  uint32_t slot(const Value* value) const { return slots[value->id]; }

  const Function& function;
  std::vector<Step> steps;
  std::vector<uint32_t> slots;    // by value
  std::vector<uint64_t> initial;  // by slot, with the constants
  std::vector<int64_t> local_sizes;
  std::vector<Reference> shared;
};

// The value of `function`. It names no storage.
constexpr Reference function_reference(int64_t serial, int64_t parallel) {
  return out_of_bounds | static_cast<uint64_t>(serial & INT32_MAX) << 31 | (parallel & INT32_MAX);
}
constexpr int64_t function_named(Reference reference, bool is_parallel) {
  return static_cast<int64_t>((reference >> (is_parallel ? 0 : 31)) & INT32_MAX);
}

}  // namespace tic::ir::interpreter
