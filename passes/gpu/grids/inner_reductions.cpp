#include "passes/gpu/grids/inner_reductions.h"

#include <algorithm>
#include <set>

#include "ir/views.h"
#include "passes/analysis/accumulation.h"

namespace tic::passes {
using namespace ir;
namespace {

bool only_looks(const Instruction& instruction) {
  Op op = instruction.op;
  return instruction.has_any(pure) || op == Op::read || op == Op::if_ || op == Op::fail;
}

// A guess, which only chooses between two ways that are both right.
bool do_rows_read_alike(const Region& row, const Instruction& loop) {
  std::set<const Value*> varying(row.arguments.begin(), row.arguments.end());
  auto varies = [&](const Value* value) { return varying.contains(value); };
  bool are_alike = true;
  walk(row, [&](const Instruction& each) {
    if (std::ranges::none_of(each.operands, varies)) return;
    varying.insert(each.results.begin(), each.results.end());
    are_alike &= each.op != Op::read || !loop.body().contains(each);
  });
  return are_alike;
}

class Finder {
 public:
  Finder(const Instruction& parallel, const PlanAnalysis& analysis)
      : body(parallel.body()), analysis(analysis) {}

  // Returns whether the search may go on after the region.
  bool search(const Region& region) {
    for (Instruction* each : region.body) {
      if (each->op == Op::loop) {
        std::optional<InnerReduction> reduction = as_reduction(*each);
        walk(each->body(), [&](const Instruction& inner) { note(inner); });
        if (!reduction || reads_own_write()) return false;
        found.push_back(std::move(*reduction));
        continue;
      }
      if (!only_looks(*each) && each->op != Op::write) return false;
      note(*each);
      for (const Region& arm : each->regions)
        if (!search(arm)) return false;
    }
    return true;
  }

  std::vector<InnerReduction> found;

 private:
  void note(const Instruction& instruction) {
    if (instruction.has_any(reads | writes))
      (instruction.has_any(writes) ? written : read).insert(storage_key(Access(instruction).storage()));
  }

  bool reads_own_write() const {
    return std::ranges::any_of(written, [&](const StorageKey& key) { return read.contains(key); });
  }

  bool is_on_host(const Value* value, int depth = 8) const {
    if (!body.defines(*value)) return analysis.is_on_host(value);
    const Instruction* source = value->definition;
    return source != nullptr && depth != 0 && source->has_any(on_host) && !source->has_any(involves_floats) &&
           std::ranges::all_of(source->operands,
                               [&](const Value* each) { return is_on_host(each, depth - 1); });
  }

  bool may_be_long(const Limit& limit) const {
    if (limit.bound->type != i32 || (limit.stop == Limit::Stop::exactly_at && magnitude(limit.step) != 1))
      return false;
    return constant_trips(limit).value_or(min_split_trips) >= min_split_trips &&
           is_on_host(limit.counter.first) && is_on_host(limit.bound);
  }

  // The last entry of such a body does nothing, and gives what the whole trips have left.
  static bool exits_first(const Instruction& loop, const Instruction& exit) {
    auto is_pure = [](const Instruction* each) { return each->has_any(pure); };
    return *std::ranges::find_if_not(loop.body().body, is_pure) == &exit &&
           std::ranges::all_of(exit.values(), [&](const Value* value) {
             return Loop(loop).position_of(value) || !loop.body().defines(*value);
           });
  }

  std::optional<InnerReduction> as_reduction(Instruction& loop) const {
    std::optional<Limit> limit = as_counted(loop);
    if (!limit || !may_be_long(*limit) || !exits_first(loop, *limit->exit)) return std::nullopt;
    bool suits = true, has_total = false;
    walk(loop.body(), [&](const Instruction& each) { suits &= only_looks(each) || &each == limit->exit; });
    InnerReduction reduction{&loop, *limit, {}, do_rows_read_alike(body, loop)};
    for (Value* carried : Loop(loop).carried()) {
      std::optional<Counter> counter = as_counter(carried);
      std::optional<Op>& combiner = reduction.combiners.emplace_back();
      if (counter && counter->step.is_constant()) continue;
      combiner = accumulating_op(loop, carried_position(carried));
      suits &= combiner.has_value() && !carried->type.is_bool();
      has_total = true;
    }
    return suits && has_total ? std::optional(std::move(reduction)) : std::nullopt;
  }

  const Region& body;
  const PlanAnalysis& analysis;
  std::set<StorageKey> read, written;
};

}  // namespace

std::vector<InnerReduction> find_inner_reductions(const Instruction& parallel, const PlanAnalysis& analysis) {
  Finder finder(parallel, analysis);
  finder.search(parallel.body());
  return std::move(finder.found);
}

}  // namespace tic::passes
