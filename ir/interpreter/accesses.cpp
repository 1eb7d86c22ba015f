// The accesses that are not a plain scalar in bounds: sparse, bad, atomic, or in lanes.
#include <algorithm>
#include <bit>

#include "ir/interpreter/machine.h"
#include "ir/views.h"

namespace tic::ir::interpreter {
namespace {

// Wraps, so that a wild index is caught by the bounds and is no overflow here.
int64_t byte_offset(int64_t offset, int64_t index, int bytes) {
  return static_cast<int64_t>(offset + static_cast<uint64_t>(index) * bytes);
}

}  // namespace

// Reads as zero and forgets what is written.
std::byte* Machine::nowhere() {
  scratch = {};
  return scratch.data();
}

void Machine::bad_access(const Step& step, Reference reference) {
  if (!options.suppresses_bad_accesses && reference != suppressed)
    trap(step, "an index is out of bounds of " + memory.describe(reference));
}

std::byte* Machine::unusual_access(const Step& step, Reference reference, uint64_t start, int bytes,
                                   bool is_write) {
  if (reference >= out_of_bounds) {
    bad_access(step, reference);
    return nowhere();
  }
  const Storage& storage = memory[reference];
  // A shader reaches a narrow value through its word.
  bool is_last_word = module.has(property::addressed) && bytes == 4 && start % 4 == 0;
  if (start >= storage.size || (start + bytes > storage.size && !is_last_word))
    trap(step, "offset " + std::to_string(static_cast<int64_t>(start)) + " is out of bounds of " +
                   memory.describe(reference) + ", which has " + std::to_string(storage.size) + " bytes");
  if (storage.kind == Storage::Kind::constant && is_write) trap(step, "it writes to a constant");
  if (storage.kind == Storage::Kind::sparse) {
    int node = storage.grid->node;
    int64_t cell = static_cast<int64_t>(start) / storage.grid->stride;
    if (module.nodes[node].kind == NodeKind::dynamic && !trees.is_active(node, cell)) {
      bad_access(step, reference);
      return nowhere();
    }
    if (is_write && !activate(node, cell)) return nowhere();
  }
  return storage.data + start;
}

void Machine::update_atomically(const Step& step, Frame& frame) {
  const Instruction& source = *step.source;
  int bytes = source.result()->type.bytes();
  bool is_indexed = step.op == Op::rmw || step.op == Op::rmw_cas;
  int64_t offset = is_indexed ? byte_offset(step.number, frame.signed_lane(source.index()), bytes) : 0;
  std::byte* place = access(step, frame[source.reference()], offset, bytes, true);
  uint64_t old = frame[source.result()] = load_bits(place, bytes), updated = frame[source.operands.back()];
  if (step.op == Op::update) {
    frame[source.body().arguments[0]] = old;
    run_to_end(frame, &step + 1);
    updated = frame[source.body().yields[0]];
  } else if (step.arithmetic != nullptr) {
    uint64_t flip = Access(source).is_negated(module) ? source.result()->type.sign_bit() : 0;
    updated = step.arithmetic(old ^ flip, updated) ^ flip;
  } else if (step.op != Op::store_piece && old != frame[source.expected()]) {
    updated = old;
  }
  store_bits(place, bytes, updated);
}

// Lanes go in order, so the last one wins a conflict, as in a scatter.
void Machine::access_lanes(const Step& step, Frame& frame) {
  const Instruction& source = *step.source;
  bool is_write = source.has_any(writes);
  bool has_members = has_part(step.op, OpPart::members);
  std::span<Value* const> members = source.results, operands = source.operands;
  if (is_write)
    members = has_members ? operands.subspan(position_of(step.op, OpPart::values))
                          : operands.subspan(position_of(step.op, OpPart::value), 1);
  const Value* mask = Access(source).mask();
  int64_t stride = source.index()->type.is_vector() ? 0 : 1;
  if (has_part(step.op, OpPart::stride)) stride = source.stride();
  uint64_t positions = has_members ? source.members() : 1;
  for (const Value* member : members) {
    int position = std::countr_zero(positions), bytes = member->type.bytes();
    positions &= positions - 1;
    uint64_t* lanes = &frame[member];
    for (int lane = 0; lane < member->type.lanes; ++lane) {
      if (mask != nullptr && frame.lane(mask, lane) == 0) {
        if (!is_write) lanes[lane] = 0;
        continue;
      }
      int64_t offset = byte_offset(step.number + (lane * stride + position) * bytes,
                                   frame.signed_lane(source.index(), lane), bytes);
      std::byte* place = access(step, frame.slots[step.a], offset, bytes, is_write);
      if (is_write)
        store_bits(place, bytes, lanes[lane]);
      else
        lanes[lane] = load_bits(place, bytes);
    }
  }
}

// Takes two copies in turn, so that merging them has something to add.
uint64_t Machine::claim_copy(const Step& step) {
  uint64_t copy = copies_claimed++ % std::min<int64_t>(step.number, 2);
  // Until the copies have their header, only the loop itself counts them.
  if (std::ranges::count(module.fields, FieldRole::copies, &Field::role) == 0) return copy;
  std::byte* used = access(step, memory.internal(FieldRole::copies), 0, 4, true);
  store_bits(used, 4, std::max(load_bits(used, 4), copy + 1));
  return copy;
}

}  // namespace tic::ir::interpreter
