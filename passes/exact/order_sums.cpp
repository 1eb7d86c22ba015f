#include "ir/activity.h"
#include "passes/analysis/contention.h"
#include "passes/analysis/updates.h"
#include "passes/exact/blind_updates.h"
#include "passes/exact/delayed_sums.h"
#include "passes/exact/exact.h"
#include "passes/exact/slices.h"
#include "passes/exact/sum_tree.h"
#include "passes/exact/wide_sum.h"
#include "passes/optimize/optimize.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

bool adds_to_float(const Instruction& access) {
  std::optional<Change> change = change_by(access);
  return change && (change->op == Op::fadd || change->op == Op::fsub);
}

// Returns whether there were any.
bool delay_shared_sums(Function& kernel, SumScratch& scratch) {
  const std::vector<bool> used = used_values(kernel);
  Ranges ranges;
  std::map<const Instruction*, DelayedSums> loops;
  std::map<const Instruction*, const DelayedSums*> gathered;
  for (const Instruction* loop : find_all(kernel.body, Op::parallel_for)) {
    if (ParallelLoop(*loop).is_inner()) continue;
    const BlindUpdates blind(*loop, used);
    std::vector<Instruction*> updates = contended_in(*loop, ranges);
    std::erase_if(updates, [&](const Instruction* update) { return !blind.is_delayable_sum(*update); });
    if (updates.empty()) continue;
    scratch.start_loop();
    const DelayedSums& sums = loops.try_emplace(loop, updates, kernel.module, scratch).first->second;
    for (const Instruction* update : updates) gathered[update] = &sums;
  }
  return expand_each(kernel, [&](Rewriter& b, Instruction& each) {
    if (auto update = gathered.find(&each); update != gathered.end()) {
      update->second->gather(b, each);
      return true;
    }
    auto sums = loops.find(&each);
    if (sums == loops.end()) return false;
    sums->second.prepare(b);
    b.insert(each);
    sums->second.apply(b);
    return true;
  });
}

// What is left in a group is its own, and its later code may look at it.
bool order_inner_sums(Function& kernel) {
  bool changed = expand_each(kernel, [](Rewriter& b, const Instruction& loop) {
    if (loop.op != Op::parallel_for || !ParallelLoop(loop).is_inner() || float_sums_of(loop).empty())
      return false;
    std::optional<Values> results = sum_in_group(b, loop);
    if (results) b.replace(loop, *results);
    return results.has_value();
  });
  std::vector<Instruction*> loops = find_all(kernel.body, Op::parallel_for);
  std::erase_if(loops, [](const Instruction* loop) {
    bool adds = !float_sums_of(*loop).empty();
    walk(loop->body(), [&](const Instruction& each) { adds |= adds_to_float(each); });
    return !adds || !ParallelLoop(*loop).is_inner();
  });
  return make_serial(kernel, loops) || changed;
}

// Threads decide the order of those.
bool visits_pool_blocks(const Instruction& loop, const Module& module) {
  return std::ranges::any_of(find_all(loop.body(), Op::load), [&](const Instruction* load) {
    const Instruction* field = place_of(load->reference()).root->made_by(Op::field);
    return field != nullptr && std::ranges::any_of(module.nodes, [&](const LayoutNode& node) {
             auto list = node.tables.find(NodeTable::list);
             return list != node.tables.end() && list->second == field->id();
           });
  });
}

Values sum_in_any_order(Builder& b, const Instruction& loop, SumScratch& scratch) {
  const std::vector<size_t> positions = float_sums_of(loop);
  Values sums;
  for (size_t k : positions)
    sums.push_back(
        b.element(b.field(scratch.take({}, WideSum::bytes_for(loop.results[k]->type), loop.location)), {}));
  Values results = copy_without_sums(b, loop, ParallelLoop(loop).lows(), ParallelLoop(loop).highs(),
                                     [&](const Values&, const Values& shares) {
                                       for (size_t k = 0; k < shares.size(); ++k)
                                         b.emit(Op::add_to_sum, {sums[k], shares[k]});
                                     });
  for (size_t k = 0; k < sums.size(); ++k)
    results[positions[k]] = b.make(Op::take_sum, loop.results[positions[k]]->type, {sums[k]});
  return results;
}

bool order_reductions(Function& kernel, SumScratch& scratch) {
  return expand_each(kernel, [&](Rewriter& b, const Instruction& loop) {
    if (loop.op != Op::parallel_for || float_sums_of(loop).empty()) return false;
    scratch.start_loop();
    bool has_fixed_tree = !visits_pool_blocks(loop, kernel.module) && host_knows_bounds(loop);
    b.replace(loop, (has_fixed_tree ? sum_by_tree : sum_in_any_order)(b, loop, scratch));
    return true;
  });
}

}  // namespace

bool order_sums(Module& module) {
  if (module.options.exact == 0) return false;
  // A loop may need both kinds at once.
  SumScratch for_updates(module), for_reductions(module);
  bool changed = false;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    for_updates.start_kernel();
    changed |= simplify(*kernel);
    changed |= delay_shared_sums(*kernel, for_updates);
    changed |= order_inner_sums(*kernel);
    changed |= order_reductions(*kernel, for_reductions);
    changed |= demote_atomics(*kernel);
  }
  return changed;
}

}  // namespace tic::passes
