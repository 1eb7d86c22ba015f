// The copies field starts with a count of the copies used and a lock for each, a cache line apart. The copies
// follow. All of it is zero between loops, so every loop in the module can share it.
#include "passes/cpu/private_copies.h"

#include <algorithm>

#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/lower/groups.h"
#include "passes/lower/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Pages that no thread touches cost nothing, so the memory used follows the thread count.
constexpr int64_t max_bytes = 64 << 20, min_copies = 8, max_copies = 32;
constexpr int64_t cache_line = 64, header_bytes = cache_line * (1 + max_copies);
// Merging this many scalars costs less than one atomic.
constexpr int64_t scalars_per_atomic = 4;
constexpr int64_t assumed_trips = 8;

Value* copies_of(Builder& b) { return b.field(b.function.module.internal_field(FieldRole::copies)); }

Value* exchange_lock(Builder& b, Value* copy, int value) {
  Values operands{copies_of(b), b.apply(Op::mul, copy, cache_line / 4), b.word(value)};
  return b.make(Op::rmw, i32, operands, {cache_line, static_cast<int64_t>(Op::second)});
}

// A field that a loop only adds to.
struct Scatter {
  Type type;
  Op sum;
  int64_t atomics = 0;  // in one iteration, roughly
  int64_t offset = 0;   // in each copy
};

class Privatizer {
 public:
  Privatizer(Rewriter& rewriter, const Instruction& loop, const std::vector<bool>& used)
      : b(rewriter), module(b.function.module), loop(loop) {
    find_scatters(used);
  }

  bool run() {
    if (scatters.empty()) return false;
    int id = module.internal_field(FieldRole::copies, header_bytes + copy_count() * copy_bytes);
    Placement& placement = module.fields[id].placement;
    if (placement.buffer == 0) {
      placement.buffer = static_cast<int>(module.buffers.size());
      module.buffers.emplace_back();
    }
    module.buffers[placement.buffer] = module.fields[id].element_size;
    b.replace(loop, b.branch(
                        is_worthwhile(), [&] { return run_on_copies(); },
                        [&] { return Cloner(b).clone(loop).results; }));
    return true;
  }

 private:
  int64_t copy_count() const { return std::min(max_copies, max_bytes / copy_bytes); }
  int64_t scalars_in(int field) const {
    return module.fields[field].placement.span / scatters.at(field).type.bytes();
  }

  static std::optional<int> field_of(const Instruction& access) {
    const Instruction* field =
        access.has_any(reads | writes) ? access.operands[0]->made_by(Op::field) : nullptr;
    return field != nullptr ? std::optional(static_cast<int>(field->immediates[0])) : std::nullopt;
  }

  void find_scatters(const std::vector<bool>& used) {
    std::set<int> excluded;
    walk(loop.regions[0], [&](const Instruction& access) {
      std::optional<int> field = field_of(access);
      if (!field) return;
      Op op = access.op == Op::rmw ? access.immediate_op(1) : access.op;
      bool is_float = op == Op::fadd || op == Op::fsub;
      if ((!is_float && op != Op::add && op != Op::sub) || used[access.result()->id]) {
        excluded.insert(*field);
        return;
      }
      Scatter& scatter =
          scatters.emplace(*field, Scatter{access.result()->type, is_float ? Op::fadd : Op::add})
              .first->second;
      if (scatter.type != access.result()->type) excluded.insert(*field);
      scatter.atomics += access.enclosing(Op::loop) != loop.enclosing(Op::loop) ? assumed_trips : 1;
    });
    std::erase_if(scatters, [&](auto& entry) {
      const Field& field = module.fields[entry.first];
      // The extra line keeps copies out of each other's cache sets.
      int64_t bytes = round_up(field.placement.span, cache_line) + cache_line;
      if ((field.role != FieldRole::user && field.role != FieldRole::pool) ||
          excluded.contains(entry.first) || copy_bytes + bytes > max_bytes / min_copies)
        return true;
      scatters.at(entry.first).offset = header_bytes + std::exchange(copy_bytes, copy_bytes + bytes);
      return false;
    });
  }

  Value* is_worthwhile() {
    int64_t atomics = 0, scalars = 0;
    for (const auto& [field, scatter] : scatters) {
      atomics += scatter.atomics;
      scalars += scalars_in(field);
    }
    Value* iterations = b.constant(i64, 1);
    for (Value* extent : axis_extents(b, loop))
      iterations = b.apply(Op::mul, iterations, b.resize(extent, i64, false));
    return b.apply(Op::ult, b.constant(i64, scalars / scalars_per_atomic / atomics), iterations);
  }

  Value* index_in(Value* copy, Value* index, Type type) {
    return b.apply(Op::add, index, b.apply(Op::mul, copy, copy_bytes / type.bytes()));
  }

  Values run_on_copies() {
    Instruction& copied = Cloner(b).clone(loop);
    Region& body = copied.regions[0];
    b.inside(body, [&] {
      Value* mine = nullptr;
      prepend(b, [&] { mine = b.make(Op::own_copy, i32, {}, {copy_count()}); });
      redirect(body, mine);
    });
    Value* copies_used = b.read(i32, copies_of(b), b.word(0), 0);
    b.write(copies_of(b), b.word(0), 0, b.word(0));
    for (const auto& [field, scatter] : scatters) merge(field, scatter, copies_used);
    return copied.results;
  }

  void redirect(Region& region, Value* mine) {
    b.inside(region, [&] {
      for (Instruction* instruction : std::exchange(region.body, {})) {
        for (Region& inner : instruction->regions) redirect(inner, mine);
        if (auto scatter = scatters.find(field_of(*instruction).value_or(-1)); scatter != scatters.end()) {
          instruction->operands[0] = copies_of(b);
          instruction->operands[1] = index_in(mine, instruction->operands[1], scatter->second.type);
          instruction->immediates[0] += scatter->second.offset;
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
    Region& body = b.emit(Op::parallel_for, {b.word(0), b.word(scalars_in(field))}).regions[0];
    Value* index = b.function.add_argument(body, i32);
    b.inside(body, [&] {
      Value* total = b.fold_range(b.word(0), copies_used, {zero}, [&](Value* copy, const Values& so_far) {
        Value* at = index_in(copy, index, scatter.type);
        Value* share = b.read(scatter.type, copies_of(b), at, scatter.offset);
        b.write(copies_of(b), at, scatter.offset, zero);
        return Values{b.apply(scatter.sum, so_far[0], share)};
      })[0];
      // What nothing was added to may belong to another field of the same tree.
      b.when(b.apply(Op::ne, b.as_integer(total), 0), [&] {
        Value* target = b.field(field);
        b.write(target, index, 0, b.apply(scatter.sum, b.read(scatter.type, target, index, 0), total));
      });
    });
  }

  Rewriter& b;
  Module& module;
  const Instruction& loop;
  std::map<int, Scatter> scatters;
  int64_t copy_bytes = 0;
};

}  // namespace

bool privatize_scatters(Function& function) {
  std::vector<bool> used = used_values(function);
  return expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    return instruction.op == Op::parallel_for && Privatizer(rewriter, instruction, used).run();
  });
}

Value* claim_copy(Builder& b, int64_t count) {
  Value* copy = b.loop({b.word(0)}, [&](const Values& tried) {
    b.break_if(b.apply(Op::eq, exchange_lock(b, tried[0], 1), 0), tried);
    return Values{b.apply(Op::urem, b.apply(Op::add, tried[0], 1), count)};
  })[0];
  b.make(Op::rmw, i32, {copies_of(b), b.word(0), b.apply(Op::add, copy, 1)},
         {0, static_cast<int64_t>(Op::umax)});
  return copy;
}

void release_copy(Builder& b, Value* copy) { exchange_lock(b, copy, 0); }

bool is_copy_update(const Instruction& update, const Module& module) {
  const Instruction* field = update.op == Op::rmw ? update.operands[0]->made_by(Op::field) : nullptr;
  if (field == nullptr || module.fields[field->immediates[0]].role != FieldRole::copies) return false;
  return update.immediate_op(1) != Op::second && update.immediate_op(1) != Op::umax;  // the header's
}

bool make_copy_updates_plain(Function& function) {
  return expand_each(function, [](Rewriter& b, Instruction& update) {
    if (!is_copy_update(update, b.function.module)) return false;
    Op op = update.immediate_op(1);
    Value* old = b.read(update.result()->type, update.operands[0], update.operands[1], update.immediates[0]);
    b.write(update.operands[0], update.operands[1], update.immediates[0],
            b.apply(op, old, update.operands[2]));
    b.replace(update, {old});
    return true;
  });
}

}  // namespace tic::passes
