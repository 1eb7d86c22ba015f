#include "passes/gradients/scratch.h"

#include <algorithm>
#include <numeric>

#include "passes/gradients/companions.h"
#include "passes/lower/support.h"
#include "passes/sparse/tree_copies.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t mebibyte = 1 << 20, default_budget = 64 * mebibyte;
// Enough for 32,768 trips. Without a stated budget a loop gets them whatever their size.
constexpr int64_t default_least_slots = 16, least_slots = 2;
// What a loop's copies of an array get, against a single copy.
constexpr int64_t loop_weight = 8;
constexpr int64_t table_share = 16;

// Its elements stay whole, since their types are not known here.
Field opaque_field(int64_t element_size) {
  int64_t size = round_up(element_size, 8);
  return {.element_size = size, .element_alignment = 8, .smallest_scalar = size, .shape = {1}};
}

Field array_field(const Instruction& array) {
  int64_t size = array.immediates[1];
  return {.element_size = size,
          .element_alignment = std::gcd<int64_t>(size, 8),
          .smallest_scalar = size,
          .shape = {1}};
}

std::string in_mebibytes(int64_t bytes) { return std::to_string((bytes + mebibyte - 1) / mebibyte) + " MiB"; }

}  // namespace

int Scratch::take(const std::string& kind, Field prototype) {
  std::vector<int>& fields = shared[kind];
  size_t ordinal = taken[kind]++;
  if (ordinal == fields.size()) {
    fields.push_back(static_cast<int>(module.fields.size()));
    prototype.name = "scratch " + std::to_string(fields.back());
    prototype.role = FieldRole::scratch;
    prototype.origin.assign(prototype.shape.size(), 0);
    prototype.location = location;
    module.fields.push_back(std::move(prototype));
  }
  return fields[ordinal];
}

int Scratch::room_for_field(Claim& claim, const Field& like, const std::vector<int64_t>& shape) {
  Field copy{.element_size = like.element_size,
             .element_alignment = like.element_alignment,
             .smallest_scalar = like.smallest_scalar,
             .shape = {1}};
  std::string kind = "field " + std::to_string(&like - module.fields.data());
  int64_t bytes = like.element_size;
  for (int64_t extent : shape) {
    copy.shape.push_back(extent);
    kind += " " + std::to_string(extent);
    bytes *= extent;
  }
  claim.bytes += bytes;
  return claim.fields.emplace_back(take(kind + (claim.is_for_loop ? " loop" : ""), std::move(copy)));
}

int Scratch::room_for_local(Claim& claim, int64_t bytes) {
  claim.bytes += round_up(bytes, 8);
  return claim.fields.emplace_back(take("local " + std::to_string(bytes), opaque_field(bytes)));
}

int Scratch::room_for_array(Claim& claim, const Instruction& array, const std::vector<int>& axes) {
  int field = take("array " + std::to_string(array.immediates[1]), array_field(array));
  return claim.arrays.emplace_back(Claim::ArrayRoom{field, &array, axes}).field;
}

int Scratch::room_for_tree(Claim& claim, int root) {
  claim.bytes += tree_bytes(module, root);
  return static_cast<int>(taken["tree " + std::to_string(root)]++);
}

Value* Scratch::count_slots(Builder& b, Claim& claim) {
  Value* slots = b.apply(Op::add, b.word(0), b.word(0));
  claim.counts.push_back(slots->definition);
  for (const Claim::ArrayRoom& room : claim.arrays) {
    Value* capacity = b.make(Op::extent, i32, {b.field(room.field)}, {0});
    Value* cells = b.apply(Op::smax, array_cells(b, *room.array, room.axes), 1);
    slots = b.apply(Op::smin, slots, b.apply(Op::udiv, capacity, cells));
  }
  return slots;
}

Scratch::Table Scratch::add_table(Builder& builder, const Place& like) {
  const Instruction& storage = *like.storage();
  if (storage.op == Op::local) {
    Value* local = builder.local(storage.immediates[0]);
    return
        [local](Builder& b, const Place& place) { return same_place_in(b, local, place, std::identity()); };
  }
  std::string name = "table " + std::to_string(module.fields.size());
  if (storage.op == Op::field) {
    int twin = add_twin(module, static_cast<int>(storage.immediates[0]), name, FieldRole::scratch);
    if (int node = module.fields[twin].node; is_sparse(module.nodes, node)) deactivate_tree(builder, node);
    return [twin](Builder& b, const Place& place) {
      return same_place_in(b, b.field(twin), place, std::identity());
    };
  }
  std::vector<int> axes(like.indices.size());
  std::iota(axes.begin(), axes.end(), 0);
  int field = take(name, array_field(storage));
  // It cannot wait to be settled: its own companion and copies take its size.
  grow(field, budget() / table_share / storage.immediates[1]);
  tables.push_back({field, &storage, axes});
  return [field, axes, &storage](Builder& b, const Place& place) {
    Place flat = place;
    flat.indices = {array_position(b, storage, axes, b.word(0), place.indices)};
    return same_place_in(b, b.field(field), flat, std::identity());
  };
}

int Scratch::log_top(Module& module, ScratchFields& shared) {
  std::vector<int>& top = shared["top"];
  if (top.empty()) {
    top.push_back(static_cast<int>(module.fields.size()));
    module.fields.push_back({.name = "undo log",
                             .role = FieldRole::scratch,
                             .element_size = 4,
                             .element_alignment = 4,
                             .smallest_scalar = 4});
  }
  return top[0];
}

int Scratch::log_entries() {
  if (!log) log = take("log", opaque_field(8));
  return *log;
}

int64_t Scratch::log_offset(Type type, size_t ordinal) {
  auto [entry, is_new] = log_offsets.emplace(std::pair(type, ordinal), round_up(log_bytes, type.bytes()));
  if (is_new) log_bytes = entry->second + type.bytes();
  return entry->second;
}

void Scratch::require(Builder& builder, Value* condition, const std::string& cause) {
  std::string text = "checkpoint storage ran out: " + cause +
                     "; build with a larger --checkpoint-memory (now " +
                     (options.memory_mebibytes != 0 ? std::to_string(options.memory_mebibytes) + " MiB)"
                                                    : "the default, " + in_mebibytes(default_budget) + ")");
  builder.emit(Op::check, {condition}, {options.add_message ? options.add_message(location, text) : 0});
}

void Scratch::grow(int field, int64_t count) {
  int64_t& extent = module.fields[field].shape[0];
  extent = std::clamp<int64_t>(count, extent, INT32_MAX);
}

void Scratch::give_slots(Claim& claim, int64_t slots) {
  for (int field : claim.fields) grow(field, slots);
  for (Instruction* copy : claim.tree_ops) copy->immediates[1] = slots;
  for (Instruction* count : claim.counts) count->operands[1] = kernel.constant(i32, slots);
}

int64_t Scratch::budget() const {
  return options.memory_mebibytes != 0 ? options.memory_mebibytes * mebibyte : default_budget;
}

void Scratch::settle() {
  bool is_stated = options.memory_mebibytes != 0;
  std::vector<Claim*> loops;
  int64_t used = 0, least = 0, weights = log ? loop_weight : 0;
  for (const Claim::ArrayRoom& table : tables)
    used += module.fields[table.field].shape[0] * module.fields[table.field].element_size;
  for (Claim& claim : claims) {
    weights += std::ssize(claim.arrays) * (claim.is_for_loop ? loop_weight : 1) +
               (claim.is_for_loop ? loop_weight : 0);
    give_slots(claim, 1);
    (claim.is_for_loop ? least : used) += claim.bytes * (claim.is_for_loop ? least_slots : 1);
    if (claim.is_for_loop) loops.push_back(&claim);
  }
  if (is_stated && used + least > budget())
    throw SourceError(location, "this needs at least " + in_mebibytes(used + least) +
                                    " of checkpoint storage; build with a larger --checkpoint-memory");
  int64_t spare = is_stated ? budget() - used - least : budget();
  // Small claims come first, and leave what they cannot use to the others.
  std::ranges::sort(loops, {}, &Claim::bytes);
  for (Claim* loop : loops) {
    int64_t affordable = spare / weights * loop_weight / std::max<int64_t>(loop->bytes, 1);
    int64_t slots = std::min(is_stated ? least_slots + affordable : std::max(affordable, default_least_slots),
                             Claim::most_slots);
    give_slots(*loop, slots);
    used += slots * loop->bytes;
    spare -= std::min(affordable, slots - (is_stated ? least_slots : 0)) * loop->bytes;
    weights -= loop_weight;
  }
  auto share_out = [&](int field, int64_t weight) {
    grow(field, spare / weights * weight / module.fields[field].element_size);
    used += spare / weights * weight;
  };
  for (const Claim& claim : claims)
    for (const Claim::ArrayRoom& room : claim.arrays)
      share_out(room.field, claim.is_for_loop ? loop_weight : 1);
  if (log) {
    Field& entries = module.fields[*log];
    entries.smallest_scalar = entries.element_size = std::max(entries.element_size, round_up(log_bytes, 8));
    share_out(*log, loop_weight);
  }
  if (used != 0) module.remark(location, "this has " + in_mebibytes(used) + " of checkpoint storage");
}

Value* Scratch::has_room(Builder& b) {
  Value* fits = b.truth(true);
  std::vector<Claim::ArrayRoom> rooms = tables;
  for (const Claim& claim : claims) rooms.insert(rooms.end(), claim.arrays.begin(), claim.arrays.end());
  for (const Claim::ArrayRoom& room : rooms) {
    Value* capacity = b.make(Op::extent, i32, {b.field(room.field)}, {0});
    fits = b.apply(Op::and_, fits, b.apply(Op::ule, array_cells(b, *room.array, room.axes), capacity));
  }
  if (!fits->is_constant()) require(b, fits, "an array that the function writes is too large to save");
  return fits;
}

Value* array_reference(Builder& builder, const Instruction& array) {
  return builder.make(Op::array, ref, {}, array.immediates);
}

Value* array_cells(Builder& b, const Instruction& array, const std::vector<int>& axes) {
  Value* cells = b.word(1);
  for (int axis : axes)
    cells = b.apply(Op::mul, cells, b.make(Op::extent, i32, {array_reference(b, array)}, {axis}));
  return cells;
}

Value* array_position(Builder& b, const Instruction& array, const std::vector<int>& axes, Value* slot,
                      const Values& indices) {
  Value* position = slot;
  for (size_t k = 0; k < axes.size(); ++k)
    position = b.apply(Op::add, b.apply(Op::mul, position, array_cells(b, array, {axes[k]})), indices[k]);
  return position;
}

}  // namespace tic::passes
