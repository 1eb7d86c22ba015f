#include <set>

#include "passes/analysis/races/races.h"
#include "passes/gradients/analysis/flows.h"
#include "passes/gradients/normalize/normalize.h"
#include "passes/safety/safety.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;

void claim_updates(Function& kernel, const Instruction& root, const Activity& activity) {
  std::set<const Instruction*> updates, plain;
  for (const Instruction* each : find_all(root.body(), Op::atomic))
    if (activity.takes_part(*each) && !is_sum(*each)) updates.insert(each);
  if (updates.empty()) return;
  expand_each(kernel, [&](Rewriter& b, Instruction& update) {
    if (!updates.contains(&update)) return false;
    size_t first = b.region->body.size();
    make_plain(b, update);
    plain.insert({b.region->body[first], b.region->body.back()});
    return true;
  });
  Ranges ranges;
  for (const Race& race : find_races(ranges, *root.enclosing(Op::parallel_for), kernel.module))
    if (plain.contains(race.read))
      throw SourceError(
          race.read->location,
          "this has no defined derivative: the order of the iterations decides what this update does; "
          "add to the element, or give each iteration its own");
  watch_loop(kernel, *root.enclosing(Op::parallel_for),
             [&](const Instruction& each) { return plain.contains(&each); });
}

}  // namespace tic::passes
