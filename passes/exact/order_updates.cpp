#include "passes/analysis/contention.h"
#include "passes/analysis/dependence.h"
#include "passes/exact/blind_updates.h"
#include "passes/exact/exact.h"
#include "passes/optimize/optimize.h"
#include "passes/support/groups.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// A serial loop over a sparse field tests each of its indices.
constexpr int64_t max_tested_cells = int64_t{1} << 27;

// Each entry of a gradient's undo log says where it belongs, so their order never shows.
bool counts_log_entries(const Instruction& update, const Module& module) {
  Place place = accessed_place(update);
  const Field* field = field_of(place, module);
  return field != nullptr && field->role == FieldRole::scratch && field->shape.empty() && place.type == i32;
}

const Instruction* shared_append(const Instruction& loop, Ranges& ranges, const Module& module) {
  std::vector<Use> appends;
  for (const Instruction* append : find_all(loop.body(), Op::extend_list))
    appends.push_back({append, place_of(append->reference())});
  Iterations iterations(ranges, loop);
  for (const Use& first : appends) {
    for (Use second : appends) {
      if (field_of(first.place, module)->node != field_of(second.place, module)->node) continue;
      second.place.root = first.place.root;  // a node's fields share its lists
      if (!iterations.between(first, second).is_distinct()) return first.instruction;
    }
  }
  return nullptr;
}

// Null if there is none.
const Instruction* what_shows_order(const Instruction& loop, const std::vector<bool>& used,
                                    const Module& module) {
  Ranges ranges;
  const BlindUpdates updates(loop, used);
  for (const Instruction* update : contended_in(loop, ranges))
    if (!updates.commutes(*update) && !counts_log_entries(*update, module)) return update;
  return shared_append(loop, ranges, module);
}

void test_each_cell(const Instruction& loop, const Instruction& cause, const Module& module) {
  for (Instruction* guard : find_all(loop.body(), Op::visits)) {
    if (!guard->is_parallel()) continue;
    const Field& domain = *field_of(place_of(guard->reference()), module);
    double cells = 1;
    for (const Size& extent : domain.shape) cells *= static_cast<double>(extent.typical());
    if (cells > max_tested_cells)
      throw SourceError(cause.location, "with --exact this must happen in the order of the indices, and '" +
                                            domain.name +
                                            "' has too many to go through; write to a place of the "
                                            "iteration's own, or use '+=' without its result");
    guard->immediates = {0};
  }
}

// It stays a parallel loop, of one iteration, so its deactivations still wait for its end.
void make_one_iteration(Function& function, const Instruction& loop) {
  make_serial(function, group_parts(loop));
  const std::vector<bool> used = used_values(function);
  const BlindUpdates updates(loop, used);
  std::unordered_set<const Instruction*> plain;
  walk(loop.body(), [&](const Instruction& each) {
    if (is_place_access(each) && is_atomic_access(each) && !updates.is_delayable_sum(each))
      plain.insert(&each);
  });
  expand_each(function, [&](Rewriter& b, Instruction& each) {
    if (plain.contains(&each)) make_plain(b, each);
    if (&each != &loop) return plain.contains(&each);
    b.replace(loop, build_parallel_loop(b, loop, {b.word(0)}, {b.word(1)},
                                        [&](const Values&) { return run_in_order(b, loop); }));
    return true;
  });
}

}  // namespace

bool order_updates(Function& function) {
  Module& module = function.module;
  if (module.options.exact == 0) return false;
  bool changed = demote_atomics(function);
  for (bool takes_inner_loops : {true, false}) {
    const std::vector<bool> used = used_values(function);
    std::vector<Instruction*> chosen;
    for (Instruction* loop : find_all(function.body, Op::parallel_for)) {
      if (ParallelLoop(*loop).is_inner() != takes_inner_loops) continue;
      const Instruction* cause = what_shows_order(*loop, used, module);
      if (cause == nullptr) continue;
      module.remark(cause->location,
                    "the order of this would show, so --exact runs its loop's iterations one by one");
      test_each_cell(*loop, *cause, module);
      chosen.push_back(loop);
    }
    if (chosen.empty()) continue;
    changed = true;
    if (takes_inner_loops)
      make_serial(function, chosen);
    else
      for (const Instruction* loop : chosen) make_one_iteration(function, *loop);
    demote_atomics(function);
  }
  return changed;
}

}  // namespace tic::passes
