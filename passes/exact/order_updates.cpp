#include "ir/activity.h"
#include "passes/analysis/contention.h"
#include "passes/analysis/dependence.h"
#include "passes/exact/active_cells.h"
#include "passes/exact/blind_updates.h"
#include "passes/exact/exact.h"
#include "passes/exact/tickets.h"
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

using Causes = std::vector<Instruction*>;

Causes shared_appends(const Instruction& loop, Ranges& ranges, const Module& module) {
  const Causes all = find_all(loop.body(), Op::extend_list);
  Causes shared = all;
  Iterations iterations(ranges, loop);
  std::erase_if(shared, [&](const Instruction* append) {
    const Use first{append, place_of(append->reference())};
    return std::ranges::all_of(all, [&](const Instruction* other) {
      Use second{other, place_of(other->reference())};
      if (field_of(first.place, module)->node != field_of(second.place, module)->node) return true;
      second.place.root = first.place.root;  // a node's fields share its lists
      return iterations.between(first, second).is_distinct();
    });
  });
  return shared;
}

Causes what_shows_order(const Instruction& loop, const std::vector<bool>& used, const Module& module) {
  Ranges ranges;
  const BlindUpdates updates(loop, used);
  Causes causes = contended_in(loop, ranges);
  std::erase_if(causes, [&](const Instruction* update) {
    return updates.commutes(*update) || counts_log_entries(*update, module);
  });
  std::ranges::copy(shared_appends(loop, ranges, module), std::back_inserter(causes));
  return causes;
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

bool order_updates_of(Function& function, SumScratch& scratch) {
  Module& module = function.module;
  bool changed = demote_atomics(function);
  for (bool takes_inner_loops : {true, false}) {
    const std::vector<bool> used = used_values(function);
    std::vector<Instruction*> ordered, chosen;
    std::map<const Instruction*, Causes> causes;
    for (Instruction* loop : find_all(function.body, Op::parallel_for)) {
      if (ParallelLoop(*loop).is_inner() != takes_inner_loops) continue;
      const Causes& own = causes[loop] = what_shows_order(*loop, used, module);
      if (own.empty()) continue;
      ordered.push_back(loop);
      test_each_cell(*loop, *own[0], module);
    }
    if (ordered.empty()) continue;
    changed = true;
    if (!takes_inner_loops) map_active_cells(function, ordered);
    std::map<const Instruction*, TicketPlan> dealt;
    for (Instruction* loop : ordered) {
      const std::optional<TicketPlan> plan = plan_tickets(*loop, causes[loop], module);
      module.remark(causes[loop][0]->location, std::string("the order of this would show, so --exact ") +
                                                   (plan ? "first counts what each iteration takes"
                                                         : "runs its loop's iterations one by one"));
      if (plan)
        dealt[loop] = *plan;
      else
        chosen.push_back(loop);
    }
    expand_each(function, [&](Rewriter& b, const Instruction& loop) {
      if (dealt.contains(&loop)) deal_tickets(b, loop, dealt[&loop], scratch);
      return dealt.contains(&loop);
    });
    if (takes_inner_loops)
      make_serial(function, chosen);
    else
      for (const Instruction* loop : chosen) make_one_iteration(function, *loop);
    if (!dealt.empty()) simplify(function);
    demote_atomics(function);
  }
  return changed;
}

}  // namespace

bool order_updates(Module& module) {
  if (module.options.exact == 0) return false;
  SumScratch scratch(module);
  bool changed = false;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    changed |= order_updates_of(*kernel, scratch);
  }
  return changed;
}

}  // namespace tic::passes
