// What surrounds the sweep of a whole `differentiate`.
#include <algorithm>

#include "passes/gradients/modes.h"
#include "passes/gradients/sweep.h"

namespace tic::passes {
using namespace ir;
namespace {

// Derivatives are the result, and are never put back.
std::vector<Touch> primal_writes(const Instruction& root, const Touches& touches, const Module& module) {
  std::vector<Touch> found = touches.writes_in(root);
  std::erase_if(found, [&](const Touch& write) {
    const Field* field = field_of(write.place, module);
    return field != nullptr && primal_field(module, static_cast<int>(field - module.fields.data()));
  });
  return found;
}

// No copies can be made there, so the sweep takes back its own writes, and `tape` runs the region again.
void build_in_parallel_loop(Reversal& reversal, const Region& region, bool keeps_writes) {
  Slice slice = reversal.adjoint_slice(region);
  if (!keeps_writes)
    for (const Instruction* check : find_all(region, Op::check)) slice.add(*check);
  Sweep sweep(reversal, region, std::move(slice), nullptr, false);
  sweep.forward();
  sweep.reverse();
  if (keeps_writes) Cloner(reversal.b).splice(region, {});
}

}  // namespace

void build_adjoint(Builder& b, const Instruction& root, const Touches& touches, const Activity& activity,
                   Shadows& shadows, Scratch& scratch) {
  const Region& region = root.regions[0];
  bool keeps_writes = static_cast<Differentiation>(root.immediates[0]) == Differentiation::tape;
  Reversal reversal{b, touches, activity, shadows, scratch, Order(region)};
  reversal.prints = keeps_writes;
  if (is_in_parallel(*b.region)) return build_in_parallel_loop(reversal, region, keeps_writes);

  Slice slice = reversal.adjoint_slice(region);
  std::vector<Touch> disturbed = primal_writes(root, touches, b.function.module);
  if (keeps_writes) std::erase_if(disturbed, [&](const Touch& write) { return !slice.reads_from(write); });
  slice.add_everything();
  Copies outcome(b.function.module, scratch, false, disturbed, root);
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

void build_trial(Builder& b, const Instruction& root, const Touches& touches, Scratch& scratch) {
  std::vector<Touch> written = touches.writes_in(root);
  std::erase_if(written, [](const Touch& write) { return write.place.local() != nullptr; });
  Copies before(b.function.module, scratch, false, written, root);
  before.save(b, std::identity(), b.word(0));
  Cloner cloner(b);
  std::function<void(const Instruction&)> copy = [&](const Instruction& each) {
    if (!each.regions.empty())
      copy_owner(b, cloner, each, copy);
    else if (each.op != Op::print)
      cloner.clone(each);
  };
  for (const Instruction* each : root.regions[0].body) copy(*each);
  before.restore(b, std::identity(), b.word(0));
}

}  // namespace tic::passes
