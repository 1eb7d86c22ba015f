// What the passes have made true of a module so far. Each pass declares those that it needs and gives, and
// the verifier holds the module to them.
#pragma once

#include <cstdint>

namespace tic::ir {

using Properties = uint32_t;

namespace property {
enum : Properties {
  sized = 1U << 0,               // every extent is a Size
  inlined = 1U << 1,             // kernels call nothing, and each reference names one place
  races_checked = 1U << 2,       // no loop has a race that its indices show, unless it asked for one
  keyed = 1U << 3,               // random numbers are arithmetic
  differentiated = 1U << 4,      // gradients are ordinary code
  checks_worded = 1U << 5,       // every check has a message
  bounded = 1U << 6,             // no access can be out of bounds, unless the build is unchecked
  dense = 1U << 7,               // sparse nodes are plain fields
  without_half = 1U << 8,        // no value is an f16
  logged = 1U << 9,              // messages are failures, and writes to the log
  placed = 1U << 10,             // fields have their buffers
  unguarded = 1U << 11,          // guards are branches
  addressed = 1U << 12,          // the buffer stage: memory is storage, an offset and an index
  failures_recorded = 1U << 13,  // failures are writes to the fault record
  sizes_passed = 1U << 14,       // settings and sizes are arguments
  grouped = 1U << 15,            // there is no `parallel_for`
  split = 1U << 16,              // parallel work is in tasks
  word_sized = 1U << 17,         // tasks have no integers of 8 or 16 bits
  guarded = 1U << 18,  // ops never meet operands for which hardware has no result; nothing may fold now
};
}  // namespace property

}  // namespace tic::ir
