// A barrier comes as late as it can: just before the statement that needs it.
#include <set>
#include <unordered_map>

#include "ir/builder.h"
#include "passes/analysis/dependence.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/groups/statements.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

// Each serial loop is walked twice, so deeper ones just end with a barrier.
constexpr int max_rewalked_depth = 6;

// The accesses of a statement to one kind of memory, which not all invocations may have finished.
struct Pending {
  auto operator<=>(const Pending&) const = default;

  size_t statement;
  bool is_in_buffers;
  bool is_of_earlier_trip = false;
  int barrier = -1;  // the latest since, which has ordered only shared memory
};

using Pendings = std::set<Pending>;

class Placer {
 public:
  Placer(Function& function, Ranges& ranges, Instruction& loop) : b(function), ranges(ranges), loop(loop) {
    Pendings pending;
    pass(loop.body(), pending, 0);
  }

  void insert() {
    for (const Barrier& barrier : barriers) {
      std::vector<Instruction*>& code = barrier.region->body;
      b.region = barrier.region;
      b.location = barrier.before != nullptr ? barrier.before->location : loop.location;
      auto position = std::ranges::find(code, barrier.before) - code.begin();
      b.emit(Op::barrier, {}, {barrier.orders_buffers ? 1 : 0});
      std::rotate(code.begin() + position, code.end() - 1, code.end());
    }
  }

 private:
  struct Barrier {
    Region* region;
    const Instruction* before;  // null for the region's end
    bool orders_buffers = false;
  };

  struct Statement {
    const Instruction* instruction;
    Effects effects;
    bool prints = false;
  };

  size_t number_of(const Instruction& instruction) {
    auto [entry, is_new] = numbers.emplace(&instruction, statements.size());
    if (!is_new) return entry->second;
    Statement& statement = statements.emplace_back(&instruction, Effects(instruction));
    for (const Region& inner : instruction.regions) statement.prints |= contains_op(inner, Op::write);
    return entry->second;
  }

  static bool is_single(const Instruction& statement) {
    return statement.op == Op::parallel_for && likely_iterations(statement) == 1;
  }

  bool commute(const Instruction& first, const Instruction& second) const {
    auto is_blind = [&](const Instruction& each) {
      return each.op == Op::atomic && !used[each.result()->id];
    };
    return is_blind(first) && is_blind(second) && first.combiner() == second.combiner() &&
           reduction_identity(first.combiner(), first.result()->type);
  }

  bool conflict(const Pending& pending, const Statement& later) {
    const Statement& earlier = statements[pending.statement];
    const Instruction &first = *earlier.instruction, &second = *later.instruction;
    if (is_single(first) && is_single(second)) return false;
    if (pending.is_in_buffers && earlier.prints && later.prints) return true;
    // Loops over one range give an index to the same invocation.
    std::optional<Iterations> iterations;
    if (!pending.is_of_earlier_trip && first.op == Op::parallel_for && second.op == Op::parallel_for &&
        std::ranges::equal(first.operands, second.operands, is_same_value))
      iterations.emplace(ranges, first, second);
    auto is_harmless = [&](const Use& x, const Use& y) {
      bool is_shared = x.place.local() != nullptr && loop.body().defines(*x.place.root);
      return is_shared == pending.is_in_buffers || commute(*x.instruction, *y.instruction) ||
             (iterations && iterations->between(x, y).is_distinct());
    };
    return earlier.effects.find_conflict(later.effects, is_harmless) != nullptr;
  }

  int barrier_before(Region& region, const Instruction* before) {
    auto [entry, is_new] = barrier_numbers.emplace(std::pair(&region, before), barriers.size());
    if (is_new) barriers.push_back({&region, before});
    return entry->second;
  }

  void pass_barrier(int barrier, Pendings& pending) const {
    for (Pending each : std::exchange(pending, {})) {
      each.barrier = barrier;
      if (each.is_in_buffers && !barriers[barrier].orders_buffers) pending.insert(each);
    }
  }

  void pass_statement(Region& region, const Instruction& instruction, Pendings& pending) {
    size_t number = number_of(instruction);
    const Statement& statement = statements[number];
    if (statement.effects.uses.empty() && !statement.prints) return;
    for (const Pending& each : pending) {
      if ((each.barrier >= 0 && barriers[each.barrier].orders_buffers) || !conflict(each, statement))
        continue;
      int barrier = each.barrier >= 0 ? each.barrier : barrier_before(region, &instruction);
      barriers[barrier].orders_buffers |= each.is_in_buffers;
    }
    if (barrier_numbers.contains({&region, &instruction}))
      pass_barrier(barrier_before(region, &instruction), pending);
    pending.insert({{number, false}, {number, true}});
  }

  void pass_loop(Instruction& serial, Pendings& pending, int depth) {
    Pendings outer_exits = std::exchange(at_exits, {}), next = pending;
    pass(serial.body(), next, depth + 1);
    if (depth >= max_rewalked_depth) {
      barriers[barrier_before(serial.body(), nullptr)].orders_buffers = true;
    } else {
      for (Pending each : next) {
        each.is_of_earlier_trip |= serial.body().contains(*statements[each.statement].instruction);
        pending.insert(each);
      }
      at_exits.clear();
      pass(serial.body(), pending, depth + 1);
    }
    pending = std::exchange(at_exits, outer_exits);
  }

  void pass(Region& region, Pendings& pending, int depth) {
    for (Instruction* instruction : region.body) {
      if (instruction->op == Op::break_if) {
        at_exits.insert(pending.begin(), pending.end());
      } else if (!steers_group(*instruction)) {
        if (!instruction->has_any(pure)) pass_statement(region, *instruction, pending);
      } else if (instruction->op == Op::loop) {
        pass_loop(*instruction, pending, depth);
      } else {
        Pendings other = pending;
        pass(Branch(*instruction).then(), pending, depth);
        pass(Branch(*instruction).otherwise(), other, depth);
        pending.merge(other);
      }
    }
  }

  Builder b;
  Ranges& ranges;
  Instruction& loop;
  std::vector<bool> used = used_values(b.function);
  std::deque<Statement> statements;
  std::unordered_map<const Instruction*, size_t> numbers;
  std::vector<Barrier> barriers;
  std::map<std::pair<const Region*, const Instruction*>, int> barrier_numbers;
  Pendings at_exits;  // of the innermost serial loop
};

}  // namespace

bool place_barriers(Function& function) {
  Ranges ranges;
  std::deque<Placer> placers;
  for (Instruction* loop : loops_over_groups(function)) placers.emplace_back(function, ranges, *loop);
  for (Placer& placer : placers) placer.insert();
  return !placers.empty();
}

}  // namespace tic::passes
