// All that a pass may know of what it compiles for. compiler/targets/ has a row for each target, which also
// lists the passes, and so the workarounds, that it needs.
#pragma once

#include <cstdint>

#include "ir/type.h"

namespace tic::ir {

// A CPU variant's vectors. Costs count simple instructions, on the slowest common processors that have it.
struct VectorUnit {
  bool operator==(const VectorUnit&) const = default;

  int64_t lanes = 4;  // of 32 bits, in one register
  int64_t registers = 16;
  int64_t masked_bytes = 0;  // the narrowest scalar that has masked loads and stores; 0 for none
  int64_t masked_store_cost = 0;
  int64_t gathers = 0;  // words, from memory and among the lanes of a register
  int64_t converts_halves = 0;

  bool masks(int64_t bytes) const { return masked_bytes != 0 && bytes >= masked_bytes; }
};

// What only some of a target's devices have. A task gets a variant for those that do.
enum Feature : uint8_t {
  narrow_storage = 1U << 0,
  float_atomics = 1U << 1,
  subgroups = 1U << 2,
  sound_driver = 1U << 3,  // without the faults of software drivers
  half_arithmetic = 1U << 4,
  narrow_arithmetic = 1U << 5,
};

// The defaults are those of a small GPU, for IR text that names no target.
struct TargetTraits {
  bool operator==(const TargetTraits&) const = default;

  // Memory, in bytes.
  int64_t tree_bytes = INT32_MAX;           // the most in one field or layout tree
  int64_t shared_buffer_bytes = 124 << 20;  // trees share a buffer up to this size; a larger one has its own
  // If the smallest devices bind no more than this, buffers keep to it while there are at most
  // `small_buffers`.
  int64_t small_buffer_bytes = 0, small_buffers = 0;
  int64_t locals_buffer_bytes = 1 << 20;  // for locals that an invocation cannot hold
  int64_t binding_limit = 0;              // buffers in one task on the smallest devices; 0 for any number
  int64_t has_cpu_caches = 0;             // large trees and planes keep out of each other's cache sets
  int64_t whole_element_bytes = 0;        // one load takes an element up to this size, so it gets no planes
  // Buffers have so much before their first tree and after their last, so a vector may read past a field's
  // ends.
  int64_t margin_bytes = 0;

  // One dispatch.
  int64_t dispatch_work = int64_t{1} << 34;  // instructions: about 0.2 s on the target's slowest GPUs
  int64_t min_groups = 512;                  // however heavy, since fewer would leave a large GPU mostly idle
  int64_t max_trips = 32768;                 // of one invocation's loops; 0 for any number
  int64_t dispatches_indirectly = 1;         // with a count that is on the device

  // Descriptor sets, or HLSL's register spaces, where an engine has its own convention. Slots then count from
  // 0 in each. Negative for tic's own, and for arguments that are pushed.
  int64_t read_set = -1, write_set = -1, argument_set = -1;

  // One group.
  int64_t max_group_size = 128;
  int64_t shared_bytes = 16 << 10;
  int64_t shared_atomic_bits = 32;  // the widest value that it can update in shared memory

  // Features. 0 means none.
  int64_t subgroup_bits = 0;      // the widest value that `subgroup_total` takes
  int64_t atomic_fadd_bits = 0;   // the widest float that the target adds atomically
  int64_t stores_narrow = 0;      // a shader can write 8 and 16 bits
  int64_t has_images = 0;         // a texture may be one
  int64_t packs_texels = 0;       // an image's channels may differ in width
  int64_t optional_features = 0;  // Features that only a variant may use

  // Arithmetic.
  int64_t keeps_nans = 0;        // no driver assumes them away
  int64_t saturates_floats = 0;  // converts an f32 to a word as the language does
  // A GPU converts f16 as IEEE does. The others may round toward zero, and flush subnormals.
  int64_t rounds_halves = 0;
  int64_t flushes_subnormals = 0;  // under --exact its emitter puts the processor in a mode that does

  VectorUnit vectors;

  bool saturates(Type from, Type to) const { return saturates_floats != 0 && from == f32 && to == i32; }
};

// What the user asked of the build, as far as passes care.
struct BuildOptions {
  int64_t checks_bounds = 0;         // an index out of bounds makes an access do nothing
  int64_t watches_races = 0;         // on the CPU, as the program runs
  int64_t names_lines = 0;           // in shaders, for debuggers
  int64_t optimizes = 1;             // otherwise passes do only what the target needs
  int64_t fast_math = 0;             // also for the ops that passes make
  int64_t exact = 0;                 // the same bits on every target
  int64_t hashes_state = 0;          // the bundle gets a kernel for that
  int64_t wants_images = 0;          // some target has them
  int64_t has_gradients = 0;         // if not, the rules and marks for derivatives are left out
  int64_t checkpoint_mebibytes = 0;  // for each `differentiate`; 0 lets the pass choose
};

}  // namespace tic::ir
