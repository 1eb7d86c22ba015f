#include "passes/gradients/checkpoints/scratch.h"

#include <algorithm>
#include <numeric>

#include "ir/arithmetic.h"
#include "passes/analysis/sizes.h"
#include "passes/gradients/twin_trees.h"
#include "passes/sparse/tree_copies.h"
#include "passes/support/companions.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// It stays whole, since the types in it are not known here.
Field opaque_element(int64_t bytes) {
  int64_t size = round_up(bytes, 8);
  return {.element_size = size, .element_alignment = 8, .smallest_scalar = size};
}

// A field, as yet without a shape, for the elements of a field or an array, or for a whole local.
Field element_like(const Instruction& storage, const Module& module) {
  if (storage.op == Op::local) return opaque_element(storage.bytes());
  if (storage.op == Op::array) {
    int64_t size = storage.element_bytes();
    return {.element_size = size, .element_alignment = std::gcd<int64_t>(size, 8), .smallest_scalar = size};
  }
  const Field& like = module.fields[storage.id()];
  return {.element_size = like.element_size,
          .element_alignment = like.element_alignment,
          .smallest_scalar = like.smallest_scalar};
}

}  // namespace

int Scratch::take(std::string kind, Field prototype) {
  if (is_per_launch(prototype)) kind += " of kernel " + std::to_string(kernel.id);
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

Claim& Scratch::add_loop_claim(const Instruction& loop) {
  return claims.emplace_back(Claim{.is_for_loop = true, .trips = trips_of(loop, kernel)});
}

int Scratch::room_for(Claim& claim, const Place& like, const std::vector<int>& axes) {
  const Instruction& storage = *like.storage();
  Field copy = element_like(storage, module);
  std::string kind = std::string(info(storage.op).name) + " " + std::to_string(copy.element_size);
  if (storage.op != Op::local)
    kind += " " + std::to_string(storage.id()) + (claim.is_for_loop ? " loop" : "");
  Sizes whole = shape_around(like, module);
  for (int axis : axes) {
    copy.shape.push_back(whole[axis]);
    kind += " " + std::to_string(axis);
  }
  Room& room = is_per_launch(copy) ? claim.per_launch : claim.lasting;
  room.bytes += product(copy.shape) * copy.element_size;
  copy.shape.insert(copy.shape.begin(), 0);
  return room.fields.emplace_back(take(kind, std::move(copy)));
}

int Scratch::room_for_tree(Claim& claim, int root) {
  claim.lasting.bytes += tree_bytes(module, root);
  return static_cast<int>(taken["tree " + std::to_string(root)]++);
}

Value* Scratch::promise(Builder& b, const Size& member) {
  Int sum = Int(b, b.word(0)) + 0;
  promises.emplace_back(sum->definition, &member);
  return sum;
}

Scratch::Table Scratch::add_table(Builder& builder, const Place& like) {
  const Instruction& storage = *like.storage();
  if (storage.op == Op::local) {
    Value* local = builder.local(storage.bytes());
    return
        [local](Builder& b, const Place& place) { return same_place_in(b, local, place, std::identity()); };
  }
  std::string name = "table " + std::to_string(module.fields.size());
  int table = 0;
  if (storage.op == Op::field) {
    table = add_twin(module, static_cast<int>(storage.id()), name, FieldRole::scratch);
    if (int node = module.fields[table].node; is_sparse(module.nodes, node)) deactivate_tree(builder, node);
  } else {
    Field prototype = element_like(storage, module);
    prototype.shape = shape_around(like, module);
    table = take(name, std::move(prototype));
  }
  if (is_per_launch(module.fields[table])) array_tables.push_back(table);
  return [table](Builder& b, const Place& place) {
    return same_place_in(b, b.field(table), place, std::identity());
  };
}

Scratch::Table Scratch::add_shadow(const Place& like) {
  std::vector<int> axes(like.indices.size());
  std::iota(axes.begin(), axes.end(), 0);
  return [field = room_for(add_claim(), like, axes)](Builder& b, Place place) {
    place.indices.insert(place.indices.begin(), b.word(0));
    return same_place_in(b, b.field(field), place, std::identity());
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

// Which field it is depends on whether its size follows the arguments.
Value* Scratch::log_entries(Builder& b) {
  return log_references.emplace_back(b.field(0)->definition)->result();
}

int64_t Scratch::log_offset(Type type, size_t ordinal) {
  auto [entry, is_new] =
      log_offsets.emplace(std::pair(type, ordinal), round_up(log.entry_bytes, type.bytes()));
  if (is_new) log.entry_bytes = entry->second + type.bytes();
  return entry->second;
}

void Scratch::expect_entries(const std::optional<Size>& count, bool is_conditional) {
  if (!count || shares_log) return log.at_most.reset();
  if (log.at_most) *log.at_most += *count;
  if (!is_conditional) log.unconditional += *count;
}

void Scratch::require(Builder& builder, Value* condition, const std::string& cause) {
  std::string text = "checkpoint storage ran out: " + cause + "; " + budget_remedy(module);
  builder.emit(Op::check, {condition},
               {module.message_id({.kind = Message::Kind::pool, .location = location, .text = {text}})});
}

void Scratch::grow(int field, const Size& count) {
  Size &extent = module.fields[field].shape[0], wanted = min(count, INT32_MAX);
  extent = extent == 0 || extent == wanted ? wanted : max(extent, wanted);
}

// With the companions that they have by now.
std::vector<int> Scratch::claim_array_tables() {
  std::vector<int> tables = array_tables;
  for (int table : array_tables)
    for (Companion kind : {Companion::gradient, Companion::tangent})
      if (std::optional<int> companion = find_companion(module, table, kind)) tables.push_back(*companion);
  for (int table : tables)
    add_claim().per_launch.bytes = product(module.fields[table].shape) * module.fields[table].element_size;
  return tables;
}

void Scratch::settle_log() {
  Field prototype = opaque_element(log.entry_bytes);
  prototype.shape = {min(log.entries, INT32_MAX)};
  int id =
      take(log.entries.follows_arguments() ? "log " + std::to_string(log.entry_bytes) : "log", prototype);
  module.fields[id].smallest_scalar = module.fields[id].element_size = log.entry_bytes;
  grow(id, log.entries);
  for (Instruction* reference : log_references) reference->id() = id;
}

void Scratch::settle() {
  std::vector<int> tables = claim_array_tables();
  if (!log_references.empty()) {
    log.entry_bytes = round_up(std::max<int64_t>(log.entry_bytes, 1), 8);
    for (int id : shared["log"]) log.entry_bytes = std::max(log.entry_bytes, module.fields[id].element_size);
  }
  fits = share_out_budget(module, location, claims, log);
  if (!log_references.empty()) settle_log();
  for (int table : tables)
    module.fields[table].shape[0] = select(fits, module.fields[table].shape[0], Size(0));
  for (const Claim& claim : claims)
    for (const Room* room : {&claim.lasting, &claim.per_launch})
      for (int field : room->fields) grow(field, room->copies);
  for (auto [copy, claim] : tree_copies) set_copy_count(module, *copy, claim->lasting.copies);
  Builder b(kernel);
  prepend(b, [&] {
    for (auto [sum, member] : promises) sum->right() = b.word(*member);
  });
}

Value* Scratch::has_room(Builder& b) {
  if (fits.is_constant()) return b.truth(true);
  Truth holds = Word(b, b.word(select(fits, Size(1), Size(0)))) != 0;
  require(b, holds, "an array that the function writes is too large to save");
  return holds;
}

}  // namespace tic::passes
