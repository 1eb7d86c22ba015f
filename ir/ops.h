// The operations, and what the table in ops.def says of each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/properties.h"
#include "ir/type.h"

namespace tic::ir {

enum class Op : uint8_t {
#define OP(enumerator, ...) enumerator,
#include "ir/ops.def"
#undef OP
};

enum OpFlag : unsigned {
  pure = 1U << 0,  // depends on its operands alone, so it may be merged, moved or run early
  commutative = 1U << 1,
  associative = 1U << 2,
  is_signed = 1U << 3,  // reads its integer operands as signed
  shifts = 1U << 4,     // takes its second operand modulo the width
  costly = 1U << 5,     // worth a branch to skip
  on_host = 1U << 6,    // the runtime can compute it in a launch plan
  storage = 1U << 7,
  reads = 1U << 8,    // the memory that its reference names
  writes = 1U << 9,   // likewise
  effect = 1U << 10,  // must run, and may touch any memory
  field_stage = 1U << 11,
  divides = 1U << 12,  // integers
  compares = 1U << 13,
  rounds = 1U << 14,      // float arithmetic, which devices may fuse or approximate
  place_step = 1U << 15,  // names a part of what its reference names
  structure = 1U << 16,   // of sparse nodes
  on_list = 1U << 17,
  deactivates = 1U << 18,       // sets elements of sparse fields to zero
  names_invocation = 1U << 19,  // tells a GPU's invocations apart
  // It may combine the iterations of a parallel loop, starting from this value of the type.
  from_zero = 1U << 20,
  from_one = 1U << 21,
  from_lowest = 1U << 22,
  from_highest = 1U << 23,
  reports = 1U << 24,  // its only effect is to find a failure, so it may run again
  // These three follow from the signature.
  takes_floats = 1U << 25,
  involves_floats = 1U << 26,  // takes them, or converts to one
  combines = 1U << 27,         // maps two values of a type to a third, as an atomic update does
  on_texels = 1U << 30,        // an access of an image, which has coordinates in place of an index
};

// The `kind` of a `watch`, as docs/bundles.md numbers them.
enum class Watched : uint8_t { loop, iteration, read, write };
// An inner loop of a group has the same events, with this added.
inline constexpr int inner_events = 4;

// What `apart` gives for two objects.
inline constexpr int far_apart = 1 << 30;

// The `kind` of a `describe`. Two storages are the same exactly if they have one identity.
enum class Described : uint8_t { identity, is_list };

// The `kind` of an `estimate`. <tic/math/estimates.h> has the same list.
enum class Estimated : uint8_t { sin, cos, exp2, log2, log };

// The names that the table gives to one operand, to all from some operand on, and to an immediate.
// clang-format off
#define TIC_OPERAND_PARTS(X) \
  X(operand) X(left) X(right) X(condition) X(if_true) X(if_false) X(reference) X(index) X(value) X(expected) \
  X(count) X(derivative) X(level)
#define TIC_LIST_PARTS(X) X(indices) X(arguments) X(values)
#define TIC_NUMBER_PARTS(X) \
  X(id) X(parallel_id) X(bytes) X(element_bytes) X(offset) X(stride) X(length) X(members) X(axis) X(message) \
  X(callee) X(kind) X(set) X(copies) X(group_size) X(loop_number) X(format) X(rank) X(bound_level)
#define TIC_FLAG_PARTS(X) X(stores) X(is_return) X(is_parallel) X(is_bad_index) \
  X(filters) X(is_parameter) X(has_levels) X(has_layers) X(is_exact) X(orders_buffers) X(is_rare)
#define TIC_PARTS(X) \
  TIC_OPERAND_PARTS(X) TIC_LIST_PARTS(X) TIC_NUMBER_PARTS(X) TIC_FLAG_PARTS(X) X(mask) X(combiner) X(combiners)
// clang-format on

enum class OpPart : uint8_t {
#define TIC_PART(name) name,
  TIC_PARTS(TIC_PART)
#undef TIC_PART
};
inline constexpr size_t part_count = static_cast<size_t>(OpPart::combiners) + 1;

struct OpInfo {
  std::string_view name, operands, results;
  size_t immediates;  // how many, unless there is a combiner for each result
  int regions;
  unsigned flags;
  Properties lowered_by;  // a module with this property does not have the op
  std::array<int8_t, part_count>
      positions;  // among the operands or the immediates; -1 if it has no such part
};

extern const OpInfo op_table[];
inline const OpInfo& info(Op op) { return op_table[static_cast<size_t>(op)]; }
bool is_op(int64_t number);
std::optional<Op> op_named(std::string_view name);
inline bool has_any(Op op, unsigned flags) { return (info(op).flags & flags) != 0; }

inline bool has_part(Op op, OpPart part) { return info(op).positions[static_cast<size_t>(part)] >= 0; }
[[noreturn]] void throw_missing_part(Op op, OpPart part);
inline size_t position_of(Op op, OpPart part) {
  if (!has_part(op, part)) throw_missing_part(op, part);
  return static_cast<size_t>(info(op).positions[static_cast<size_t>(part)]);
}
// Whether the immediate at this position names an op.
bool is_combiner_at(Op op, size_t position);

// The bits that `op` gives for constant operands of type `type`, if the table says how to fold it.
std::optional<uint64_t> evaluate(Op op, Type type, Type result, uint64_t a, uint64_t b);
// The same under --exact, where arithmetic has no subnormals and one NaN.
std::optional<uint64_t> evaluate_flushing(Op op, Type type, Type result, uint64_t a, uint64_t b);

// The value e for which op(x, e) is x, if `op` may combine the iterations of a parallel loop.
std::optional<uint64_t> reduction_identity(Op op, Type type);

}  // namespace tic::ir
