// The copies field starts with a count of the copies used and a lock for each, a cache line apart. The copies
// follow. All but the count is zero between loops, so every loop in the module can share it. Floats lie
// there negated, so that zeros are the sum of no terms, -0, and not that of terms which cancel.
#include "passes/cpu/threads/privatize_scatters.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/support/groups.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Pages that no thread touches cost nothing, so the memory used follows the thread count.
constexpr int64_t max_bytes = 64 << 20, min_copies = 8, max_copies = 32;
constexpr int64_t cache_line = 64, header_bytes = cache_line * (1 + max_copies);
// Where the header says for how many of the copies the settings leave no room.
constexpr int64_t lacking_offset = 4;
// Merging this many scalars costs less than one atomic.
constexpr int64_t scalars_per_atomic = 4;
constexpr int64_t assumed_trips = 8;

Value* copies_of(Builder& b) { return b.field(b.function.module.internal_field(FieldRole::copies)); }

void reserve_copies(Module& module, const Size& bytes) {
  int id = module.internal_field(FieldRole::copies, bytes.is_constant() ? bytes.constant() : header_bytes);
  Placement& placement = module.fields[id].placement;
  if (placement.buffer == 0) {
    placement.buffer = static_cast<int>(module.buffers.size());
    module.buffers.emplace_back();
  }
  module.buffers[placement.buffer] = max(module.buffers[placement.buffer], bytes);
}

Word exchange_lock(Builder& b, Value* copy, int value) {
  return {b, b.rmw(Op::second, copies_of(b), Word(b, copy) * (cache_line / 4), cache_line, b.word(value))};
}

// A field that a loop only adds to.
struct Scatter {
  Type type;
  Op sum;
  int64_t atomics = 0;  // in one iteration, roughly
  Size offset = 0;      // in each copy
};

class Privatizer {
 public:
  Privatizer(Rewriter& rewriter, const Instruction& loop, const std::vector<bool>& used)
      : b(rewriter), module(b.function.module), loop(loop) {
    find_scatters(used);
  }

  bool run() {
    if (scatters.empty()) return false;
    reserve_copies(module, header_bytes + select(copies_fit(), copy_count() * copy_bytes, Size(0)));
    b.replace(loop, b.branch(
                        is_worthwhile(), [&] { return run_on_copies(); },
                        [&] { return Cloner(b).clone(loop).results; }));
    return true;
  }

 private:
  // With the default settings they do.
  Size copies_fit() const { return is_at_most(copy_bytes, max_bytes / min_copies); }
  Size copy_count() const { return min(max_bytes / copy_bytes, max_copies); }
  Size scalars_in(int field) const {
    return module.fields[field].placement.span / scatters.at(field).type.bytes();
  }

  static std::optional<int> field_of(const Instruction& access) {
    const Instruction* field =
        access.has_any(reads | writes) ? access.reference()->made_by(Op::field) : nullptr;
    return field != nullptr ? std::optional(static_cast<int>(field->id())) : std::nullopt;
  }

  void find_scatters(const std::vector<bool>& used) {
    std::set<int> excluded;
    walk(loop.body(), [&](const Instruction& access) {
      std::optional<int> field = field_of(access);
      if (!field) return;
      Op op = access.op == Op::rmw ? access.combiner() : access.op;
      bool is_float = op == Op::fadd || op == Op::fsub;
      if ((!is_float && op != Op::add && op != Op::sub) || used[access.result()->id]) {
        excluded.insert(*field);
        return;
      }
      Scatter& scatter =
          scatters.emplace(*field, Scatter{access.result()->type, is_float ? Op::fadd : Op::add})
              .first->second;
      if (scatter.type != access.result()->type) excluded.insert(*field);
      const Instruction* inner = access.enclosing(Op::parallel_for);
      scatter.atomics += (access.enclosing(Op::loop) != loop.enclosing(Op::loop) ? assumed_trips : 1) *
                         (inner != &loop ? likely_iterations(*inner) : 1);
    });
    std::erase_if(scatters, [&](auto& entry) {
      const Field& field = module.fields[entry.first];
      if (!field.placement.base.is_constant() || field.placement.span.follows_arguments()) return true;
      // The extra line keeps copies out of each other's cache sets.
      Size bytes = round_up(field.placement.span, cache_line) + cache_line;
      if ((!is_declared(field.role) && field.role != FieldRole::pool) || excluded.contains(entry.first) ||
          (copy_bytes + bytes).typical() > max_bytes / min_copies)
        return true;
      scatters.at(entry.first).offset = header_bytes + std::exchange(copy_bytes, copy_bytes + bytes);
      return false;
    });
  }

  Value* is_worthwhile() {
    int64_t atomics = 0;
    Size scalars = 0;
    for (const auto& [field, scatter] : scatters) {
      atomics += scatter.atomics;
      scalars += scalars_in(field);
    }
    Word iterations(b, b.constant(i64, 1));
    for (Value* extent : axis_extents(b, loop)) iterations = iterations * Word(b, extent).resized(i64);
    Truth is_long = iterations > scalars / scalars_per_atomic / atomics;
    if (copies_fit().is_constant()) return is_long;
    return is_long & (Word(b, b.size(copy_bytes, i64)) <= max_bytes / min_copies);
  }

  // The part of a scatter's offset that an access can hold. The rest is in its index.
  static int64_t fixed_offset(const Scatter& scatter) {
    return scatter.offset.is_constant() ? scatter.offset.constant() : 0;
  }

  Word index_in(Value* copy, Value* index, const Scatter& scatter) {
    Word start = Word(b, copy) * (copy_bytes / scatter.type.bytes());
    if (!scatter.offset.is_constant()) start = start + scatter.offset / scatter.type.bytes();
    return index + start;
  }

  Values run_on_copies() {
    Size count = copy_count();
    int64_t most = count.is_constant() ? count.constant() : max_copies;
    if (count != most) b.write(copies_of(b), b.word(0), lacking_offset, b.word(most - count));
    b.write(copies_of(b), b.word(0), 0, b.word(0));
    Instruction& copied = Cloner(b).clone(loop);
    Region& body = copied.body();
    b.inside(body, [&] {
      Value* mine = nullptr;
      prepend(b, [&] { mine = b.make(Op::own_copy, i32, {}, {most}); });
      redirect(body, mine);
    });
    Value* copies_used = b.read(i32, copies_of(b), b.word(0), 0);
    if (count != most) b.write(copies_of(b), b.word(0), lacking_offset, b.word(0));
    for (const auto& [field, scatter] : scatters) merge(field, scatter, copies_used);
    return copied.results;
  }

  void redirect(Region& region, Value* mine) {
    b.inside(region, [&] {
      for (Instruction* instruction : std::exchange(region.body, {})) {
        for (Region& inner : instruction->regions) redirect(inner, mine);
        if (auto scatter = scatters.find(field_of(*instruction).value_or(-1)); scatter != scatters.end()) {
          instruction->reference() = copies_of(b);
          instruction->index() = index_in(mine, instruction->index(), scatter->second);
          instruction->offset() += fixed_offset(scatter->second);
          module.remark(
              instruction->location,
              "each thread adds to its own copy of the field, with no atomic, if the loop is long enough");
        }
        b.insert(*instruction);
      }
    });
  }

  void merge(int field, const Scatter& scatter, Value* copies_used) {
    Value* zero = b.constant(scatter.type, 0);
    Region& body = b.emit(Op::parallel_for, {b.word(0), b.word(scalars_in(field))}).body();
    Value* index = b.function.add_argument(body, i32);
    b.inside(body, [&] {
      Values start{b.identity(scatter.sum, scatter.type), b.as_integer(zero)};
      Values total_and_bits =
          b.fold_range(b.word(0), copies_used, start, [&](Value* copy, const Values& so_far) {
            Value* at = index_in(copy, index, scatter);
            Value* share = b.read(scatter.type, copies_of(b), at, fixed_offset(scatter));
            b.write(copies_of(b), at, fixed_offset(scatter), zero);
            return Values{b.apply(scatter.type.is_float() ? Op::fsub : Op::add, so_far[0], share),
                          Word(b, so_far[1]) | b.as_integer(share)};
          });
      // What nothing was added to may belong to another field of the same tree.
      b.when(Word(b, total_and_bits[1]) != 0, [&] {
        Value* old = b.read(scatter.type, b.field(field), index, 0);
        b.write(b.field(field), index, 0, b.apply(scatter.sum, old, total_and_bits[0]));
      });
    });
  }

  Rewriter& b;
  Module& module;
  const Instruction& loop;
  std::map<int, Scatter> scatters;
  Size copy_bytes = 0;
};

}  // namespace

bool privatize_scatters(Function& function) {
  if (contains_op(function.body, Op::own_copy)) reserve_copies(function.module, header_bytes);
  std::vector<bool> used = used_values(function);
  return expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    return instruction.op == Op::parallel_for && !ParallelLoop(instruction).is_inner() &&
           Privatizer(rewriter, instruction, used).run();
  });
}

Value* claim_copy(Builder& b, int64_t most) {
  Word count = min(max_copies - Word(b, b.read(i32, copies_of(b), b.word(0), lacking_offset)), most);
  Value* copy = b.loop({b.word(0)}, [&](const Values& tried) {
    b.break_if(exchange_lock(b, tried[0], 1) == 0, tried);
    return Values{(Word(b, tried[0]) + 1) % count};
  })[0];
  b.rmw(Op::umax, copies_of(b), b.word(0), 0, Word(b, copy) + 1);
  return copy;
}

void release_copy(Builder& b, Value* copy) { exchange_lock(b, copy, 0); }

bool is_copy_update(const Instruction& update, const Module& module) {
  const Instruction* field = update.op == Op::rmw ? update.reference()->made_by(Op::field) : nullptr;
  FieldRole role = field != nullptr ? module.fields[field->id()].role : FieldRole::user;
  if (role != FieldRole::copies) return role == FieldRole::shares;
  return update.combiner() != Op::second && update.combiner() != Op::umax;  // the header's
}

bool is_private_update(const Instruction& update, const Module& module) {
  return is_copy_update(update, module) ||
         (update.op == Op::rmw && update.reference()->made_by(Op::local) != nullptr);
}

Value* updated_privately(Builder& b, const Instruction& update, Value* old, Value* amount) {
  if (!Access(update).is_negated(b.function.module)) return b.apply(update.combiner(), old, amount);
  return -Real(b, b.apply(update.combiner(), -Real(b, old), amount));
}

bool make_copy_updates_plain(Function& function) {
  return expand_each(function, [](Rewriter& b, Instruction& update) {
    if (!is_private_update(update, b.function.module)) return false;
    Value* old = b.read(update.result()->type, update.reference(), update.index(), update.offset());
    b.write(update.reference(), update.index(), update.offset(),
            updated_privately(b, update, old, update.value()));
    b.replace(update, {old});
    return true;
  });
}

}  // namespace tic::passes
