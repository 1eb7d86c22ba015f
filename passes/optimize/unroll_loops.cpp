#include <algorithm>
#include <unordered_set>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_trips = 32;
// Instructions after unrolling.
constexpr size_t plain_budget = 128, gainful_budget = 640, indexing_budget = 8192;
// A function that has not been inlined at once is a long one.
constexpr size_t call_weight = 2000;
// Unrolling only makes code faster, so it ends before it could take a kernel past the limit on size.
constexpr size_t max_function_values = 250'000;
// No registers could hold more.
constexpr int64_t max_bytes = 400;

bool chooses_places(const Region& body) {
  bool found = false;
  walk(body, [&](const Instruction& instruction) {
    if (instruction.op == Op::index) found |= body.defines(*instruction.index());
    if (instruction.op == Op::select && instruction.result()->type.is_ref())
      found |= body.defines(*instruction.condition());
  });
  return found;
}

// Each copy of the body would have another, and a driver's time grows faster than their number.
bool declares_large_local(const Region& body) {
  return std::ranges::any_of(find_all(body, Op::local),
                             [](const Instruction* local) { return local->bytes() > max_bytes; });
}

// The code for a large matrix grows with the cube of its side.
bool walks_large_matrix(const Instruction& loop) {
  constexpr int64_t min_side = 8;
  auto is_counter = [&](const Value* index) { return index->argument_of == &loop.body(); };
  return std::ranges::any_of(find_all(loop.body(), Op::index), [&](const Instruction* step) {
    Place place = place_of(step->result());
    if (!is_counter(step->index()) || step->length() < min_side || !place.indices.empty() ||
        (place.storage() != nullptr && place.local() == nullptr))
      return false;
    int64_t bytes = place.local() != nullptr ? place.local()->bytes() : 0;
    for (const Instruction* each : place.steps) bytes = std::max(bytes, each->stride() * each->length());
    return bytes > max_bytes;
  });
}

// Most checks of indices will be proved away, so they do not count.
size_t weight_of(const Region& body) {
  size_t weight = 0;
  walk(body, [&](const Instruction& each) {
    if (each.op == Op::call)
      weight += call_weight;
    else if (each.op == Op::compute)
      weight += each.length();
    else if (each.op == Op::check || !each.has_any(reports))
      ++weight;
  });
  return std::max<size_t>(weight, 1);
}

// Whether a good part of the body follows from constant counters alone, and so would be folded away.
bool would_fold(const Instruction& loop) {
  constexpr size_t costly_weight = 8, least_share = 12;
  std::unordered_set<const Value*> known;
  for (const Instruction* around = &loop; around != nullptr; around = around->enclosing(Op::loop))
    if (std::optional<Limit> limit = as_counted(*around);
        limit && constant_trips(*limit).value_or(max_trips + 1) <= max_trips)
      known.insert(limit->counter.value);
  size_t gain = 0;
  walk(loop.body(), [&](const Instruction& each) {
    bool is_table_read =
        each.op == Op::load && place_of(each.reference()).root->made_by(Op::table) != nullptr;
    auto is_known = [&](const Value* value) {
      return value->is_constant() || value->made_by(Op::table) != nullptr || known.contains(value);
    };
    if (each.operands.empty() || !(each.has_any(pure) || is_table_read) ||
        !std::ranges::all_of(each.operands, is_known))
      return;
    known.insert(each.result());
    gain += each.has_any(costly) ? costly_weight : 1;
  });
  return gain > 2 && gain * least_share >= weight_of(loop.body());
}

class Unroller {
 public:
  Unroller(Builder& builder, const Region& body) : builder(builder), body(body), cloner(builder) {}

  // Copies the body from instruction `next` on. Each exit becomes a branch around all that follows it, for
  // `fold` to decide; the end of the last entry is never reached.
  Values copy(size_t next, size_t entries, const Values& results) {
    for (;; ++next) {
      if (next == body.body.size()) {
        if (--entries == 0) return results;
        cloner.bind(body.arguments, cloner(body.yields));
        next = 0;
      }
      const Instruction& instruction = *body.body[next];
      if (instruction.op != Op::break_if) {
        cloner.clone(instruction);
        continue;
      }
      Values leaving = cloner(instruction.values());
      return builder.branch(
          cloner(instruction.condition()), [&] { return leaving; },
          [&] { return copy(next + 1, entries, leaving); });
    }
  }

  Builder& builder;
  const Region& body;
  Cloner cloner;
};

bool unroll(Function& function, size_t (*budget_for)(const Instruction&)) {
  std::vector<Instruction*> unrolled;
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    if (loop.op != Op::loop || function.value_count() > max_function_values) return false;
    const Region& body = loop.body();
    // A loop around one that was just unrolled waits until that has been folded.
    if (!unrolled.empty() && body.contains(*unrolled.back())) return false;
    if (body.body.empty() || is_rare(*rewriter.region) || contains_op(body, Op::parallel_for)) return false;
    size_t trips = budget_for(loop) / weight_of(body);
    std::optional<size_t> entries = count_entries(loop, std::min(trips, max_trips) + 1);
    if (!entries) return false;
    Unroller unroller(rewriter, body);
    unroller.cloner.bind(body.arguments, loop.operands);
    rewriter.replace(loop, unroller.copy(0, *entries, {}));
    unrolled.push_back(&loop);
    return true;
  });
}

}  // namespace

bool unroll_loops(Function& function) {
  return unroll(function, [](const Instruction& loop) {
    const bool is_large = walks_large_matrix(loop) || declares_large_local(loop.body());
    return chooses_places(loop.body()) && !is_large ? indexing_budget : plain_budget;
  });
}

bool unroll_gainful_loops(Function& function) {
  auto budget_for = [](const Instruction& loop) {
    return loop.enclosing(Op::parallel_for) != nullptr && !contains_op(loop.body(), Op::loop) &&
                   would_fold(loop)
               ? gainful_budget
               : 0;
  };
  bool changed = false;
  for (; unroll(function, budget_for); changed = true) simplify(function);
  return changed;
}

}  // namespace tic::passes
