// What surrounds the sweep of a whole `differentiate`.
#include "passes/gradients/reverse/reverse.h"

#include <algorithm>

#include "ir/rewriter.h"
#include "passes/gradients/reverse/sweep.h"

namespace tic::passes {
using namespace ir;
namespace {

// Derivatives are the result, and are never put back.
std::vector<Touch> primal_writes(const Instruction& root, const Touches& touches, const Module& module) {
  std::vector<Touch> found = touches.writes_in(root);
  std::erase_if(found, [&](const Touch& write) {
    const Field* field = field_of(write.place, module);
    return field != nullptr && field->derivative_of;
  });
  return found;
}

// A deactivation names a node, which is no companion itself.
bool holds_derivatives(const Unit& tree, const Module& module) {
  return std::ranges::any_of(module.fields, [&](const Field& field) {
    return field.derivative_of && field.node != no_node &&
           root_of(module.nodes, field.node) == tree.key.second;
  });
}

// No copies can be made there, so the sweep takes back its own writes, and `tape` runs the region again.
void build_in_parallel_loop(Reversal& reversal, const Region& region, bool keeps_writes) {
  Slice slice = reversal.adjoint_slice(region);
  walk(region, [&](const Instruction& each) {
    if (!keeps_writes && each.has_any(reports)) slice.add(each);
  });
  Sweep sweep(reversal, region, std::move(slice), nullptr, false);
  sweep.forward();
  sweep.reverse();
  if (keeps_writes) Cloner(reversal.b).splice(region, {});
}

}  // namespace

void build_adjoint(Builder& b, const Instruction& root, const Touches& touches, const Activity& activity,
                   Shadows& shadows, Scratch& scratch) {
  const Region& region = root.body();
  bool keeps_writes = mode_of(root) == Differentiation::tape;
  Reversal reversal{b, touches, activity, shadows, scratch, Order(region)};
  reversal.prints = keeps_writes;
  if (is_in_parallel(*b.region)) return build_in_parallel_loop(reversal, region, keeps_writes);

  Slice slice = reversal.adjoint_slice(region);
  std::vector<Touch> disturbed = primal_writes(root, touches, b.function.module);
  if (keeps_writes) std::erase_if(disturbed, [&](const Touch& write) { return !slice.reads_from(write); });
  slice.add_everything();
  Copies outcome(scratch, false, disturbed, root);
  Sweep sweep(reversal, region, std::move(slice), nullptr, true);
  auto at_root = [&](auto transfer) {
    b.location = root.location;
    (outcome.*transfer)(b, std::identity(), b.word(0));
  };
  if (!keeps_writes) at_root(&Copies::save);
  sweep.forward();
  if (keeps_writes) at_root(&Copies::save);
  sweep.reverse();
  at_root(&Copies::restore);
}

void restore_trees_after(Function& kernel, const Instruction& loop,
                         const std::vector<const Instruction*>& calls, Scratch& scratch) {
  std::vector<Touch> inside, outside;
  for (const Touch& write : primal_writes(loop, Touches(kernel), kernel.module)) {
    if (!write.unit.is_tree() || holds_derivatives(write.unit, kernel.module)) continue;
    bool is_in_call = std::ranges::any_of(
        calls, [&](const Instruction* call) { return Branch(*call).then().contains(*write.instruction); });
    (is_in_call ? inside : outside).push_back(write);
  }
  if (inside.empty()) return;
  for (const Touch& write : inside)
    if (auto other = std::ranges::find(outside, write.unit, &Touch::unit); other != outside.end())
      throw SourceError({{Severity::error, write.instruction->location,
                          "ad::backward cannot take back the cells that this activates, since its parallel "
                          "loop also changes their tree; call it in a loop of its own"},
                         {Severity::note, other->instruction->location, "the loop changes the tree here"}});
  Copies before(scratch, false, inside, loop);
  expand_each(kernel, [&](Rewriter& b, Instruction& each) {
    if (&each != &loop) return false;
    before.save(b, std::identity(), b.word(0));
    b.insert(each);
    before.restore(b, std::identity(), b.word(0));
    return true;
  });
}

void build_trial(Builder& b, const Instruction& root, const Touches& touches, Scratch& scratch) {
  std::vector<Touch> written = touches.writes_in(root);
  std::erase_if(written, [](const Touch& write) { return write.place.local() != nullptr; });
  Copies before(scratch, false, written, root);
  before.save(b, std::identity(), b.word(0));
  Cloner cloner(b);
  std::function<void(const Instruction&)> copy = [&](const Instruction& each) {
    if (!each.regions.empty())
      copy_owner(b, cloner, each, copy);
    else if (each.op != Op::print)
      cloner.clone(each);
  };
  for (const Instruction* each : root.body().body) copy(*each);
  before.restore(b, std::identity(), b.word(0));
}

}  // namespace tic::passes
