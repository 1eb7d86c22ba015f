#include "passes/gpu/grids/group_tables.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/analysis/place.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// What every device has, and what `expand_group_totals` takes of it.
constexpr int64_t shared_bytes = 16 << 10, exchange_bytes = 8 * grid_group_size;
// Clearing and scanning this many entries costs less than one atomic in a buffer.
constexpr int64_t entries_per_atomic = 4;
constexpr int64_t assumed_trips = 8;

bool is_table(const Instruction& storage, const Module& module) {
  if (storage.op != Op::field) return storage.op == Op::array;
  FieldRole role = module.fields[storage.id()].role;
  return is_declared(role) || role == FieldRole::frame;
}

// The op that gathers an update's terms, if they may be gathered: subtracting each subtracts their sum.
std::optional<Op> combiner_of(const Instruction& access, const std::vector<bool>& used) {
  if (access.op != Op::rmw || used[access.result()->id] || access.result()->type.bytes() != 4 ||
      access.index()->type != i32)
    return std::nullopt;
  Op op = access.combiner();
  op = op == Op::sub ? Op::add : op == Op::fsub ? Op::fadd : op;
  return reduction_identity(op, access.result()->type) ? std::optional(op) : std::nullopt;
}

// As bits, which no driver takes for another zero.
Value* untouched(Builder& b, const Scatter& scatter) {
  return b.constant(i32, b.identity(scatter.combiner, scatter.type)->bits);
}

// An invocation has the same entries each time, so no barrier need come between a flush and the next
// clearing.
void for_own_entries(Builder& b, int64_t entries, Value* invocation,
                     const std::function<void(Value*)>& visit) {
  auto in_round = [&](Value* round) -> Value* { return Word(b, round) * grid_group_size + invocation; };
  Value* whole_rounds = b.word(entries / grid_group_size);
  if (!whole_rounds->is(0))
    b.for_range(b.word(0), whole_rounds, [&](Value* round) { visit(in_round(round)); });
  if (int64_t rest = entries % grid_group_size; rest != 0)
    b.when(Word(b, invocation) < rest, [&] { visit(in_round(whole_rounds)); });
}

}  // namespace

int64_t max_scattering_groups(const Module& module) {
  return std::max<int64_t>(module.target.min_groups, 1024);
}

bool Scatter::pays_for(int64_t entries, const Instruction& loop, const Module& module) const {
  double iterations = 1, in_iteration = 0;
  for (size_t axis = 0; axis < ParallelLoop(loop).rank(); ++axis)
    iterations *= static_cast<double>(ParallelLoop(loop).constant_extent(axis).value_or(INT32_MAX));
  for (const Instruction* update : updates)
    in_iteration += update->enclosing(Op::loop) != loop.enclosing(Op::loop) ? assumed_trips : 1;
  double in_group =
      std::max<double>(iterations / static_cast<double>(max_scattering_groups(module)), grid_group_size);
  return iterations > grid_group_size &&
         in_group * in_iteration * entries_per_atomic >= static_cast<double>(entries);
}

std::vector<Scatter> find_scatters(const Instruction& loop, const Module& module,
                                   const std::vector<bool>& used) {
  std::vector<Scatter> scatters;
  std::set<StorageKey> excluded;
  walk(loop.body(), [&](Instruction& access) {
    if (!access.has_any(reads | writes) || !is_table(Access(access).storage(), module)) return;
    const Instruction& storage = Access(access).storage();
    std::optional<Op> combiner = combiner_of(access, used);
    if (!combiner) {
      excluded.insert(storage_key(storage));
      return;
    }
    // Memory keeps its type, so updates of two types never meet.
    auto same = std::ranges::find_if(scatters, [&](const Scatter& each) {
      return storage_key(*each.storage) == storage_key(storage) && each.type == access.result()->type;
    });
    if (same == scatters.end())
      same = scatters.insert(same, {&storage, access.result()->type, *combiner, {}});
    if (same->combiner != *combiner) excluded.insert(storage_key(storage));
    same->updates.push_back(&access);
  });
  std::erase_if(scatters, [&](const Scatter& each) { return excluded.contains(storage_key(*each.storage)); });
  return scatters;
}

Range reach_of(const Scatter& scatter, const Module& module, Ranges& ranges) {
  Range reach{INT32_MAX, 0};
  for (const Instruction* update : scatter.updates) {
    Range index = ranges.at(*update).range(update->index());
    reach.low = std::min(reach.low, std::max<Wide>(index.low + update->offset() / 4, 0));
    reach.high = std::max(reach.high, index.high + update->offset() / 4);
  }
  const Field* field = scatter.storage->op == Op::field ? &module.fields[scatter.storage->id()] : nullptr;
  if (field != nullptr && is_declared(field->role) && field->placement.base.is_constant() &&
      field->placement.span.is_constant())
    reach.high = std::min<Wide>(reach.high, field->placement.span.constant() / 4 - 1);
  return reach;
}

GroupTables::GroupTables(const Instruction& loop, const Module& module, Ranges& ranges,
                         const std::vector<bool>& used) {
  if (module.options.optimizes == 0 || !ParallelLoop(loop).is_plain()) return;
  for (Scatter& scatter : find_scatters(loop, module, used)) {
    Range reach = reach_of(scatter, module, ranges);
    auto entries = static_cast<int64_t>(reach.high - reach.low + 1);
    if (entries > 0 && scatter.pays_for(entries, loop, module))
      tables.push_back({std::move(scatter), static_cast<int64_t>(reach.low), entries});
  }
  // The smallest are the most contended.
  std::ranges::sort(tables, {}, [](const Table& table) {
    return std::pair(table.entries, table.scatter.updates[0]->result()->id);
  });
  int64_t room = shared_bytes - (loop.results.empty() ? 0 : exchange_bytes);
  // A driver may pad each to 16 bytes.
  std::erase_if(tables, [&](const Table& table) { return (room -= (table.entries + 3) / 4 * 16) < 0; });
}

void GroupTables::redirect(Function& function, Region& body) {
  Builder b(function);
  b.region = &body;
  for (Table& table : tables) {
    prepend(b, [&] { table.in_loop = b.make(Op::shared, ref, {}, {4 * table.entries}); });
    for (Instruction* update : table.scatter.updates) {
      update->reference() = table.in_loop;
      update->offset() -= 4 * table.first;
      function.module.remark(update->location,
                             "each group gathers these updates in its own copy of the table");
    }
  }
}

void GroupTables::clear(Builder& b, Value* invocation) {
  for (Table& table : tables) {
    table.in_group = b.make(Op::shared, ref, {}, {4 * table.entries});
    for_own_entries(b, table.entries, invocation,
                    [&](Value* entry) { b.write(table.in_group, entry, 0, untouched(b, table.scatter)); });
  }
  if (!empty()) b.emit(Op::barrier, {}, {0});
}

void GroupTables::flush(Builder& b, Value* invocation) const {
  if (!empty()) b.emit(Op::barrier, {}, {0});
  Location outer = b.location;
  for (const Table& table : tables) {
    const Scatter& scatter = table.scatter;
    b.location = scatter.updates[0]->location;
    Value* storage = b.make(scatter.storage->op, ref, {}, scatter.storage->immediates);
    for_own_entries(b, table.entries, invocation, [&](Value* entry) {
      Word bits(b, b.read(i32, table.in_group, entry, 0));
      // An entry that nothing touched may lie outside the table.
      b.when(bits != untouched(b, scatter), [&] {
        b.rmw(scatter.combiner, storage, entry, 4 * table.first, b.bitcast(bits, scatter.type));
      });
    });
  }
  b.location = outer;
}

void GroupTables::bind(Cloner& cloner) const {
  for (const Table& table : tables) cloner.bind(table.in_loop, table.in_group);
}

}  // namespace tic::passes
