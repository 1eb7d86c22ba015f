#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/effects.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

class Hoister {
 public:
  Hoister(Builder& builder, Instruction& loop)
      : builder(builder), body(loop.body()), written(Effects::writes_of(loop)) {}

  // Inner loops have been through this already, so what they could give is in front of them.
  void hoist_from(Region& region) {
    std::erase_if(region.body, [&](Instruction* instruction) {
      if (instruction->op == Op::if_)
        for (Region& arm : instruction->regions) hoist_from(arm);
      has_passed_exit |= instruction->op == Op::break_if;
      if (!can_hoist(*instruction)) return false;
      builder.insert(*instruction);
      return changed = true;
    });
  }

  bool changed = false;

 private:
  bool can_hoist(const Instruction& instruction) const {
    if (!instruction.has_any(pure) && instruction.op != Op::load) return false;
    if (std::ranges::any_of(instruction.operands,
                            [&](const Value* operand) { return body.defines(*operand); }))
      return false;
    if (instruction.op != Op::load) return true;
    // A load that the loop might never have reached must be safe in any case.
    Place place = accessed_place(instruction);
    bool is_reached = instruction.parent == &body && !has_passed_exit;
    return (is_reached || is_always_in_bounds(place, builder.function.module)) && !written.may_change(place);
  }

  Builder& builder;
  const Region& body;
  Effects written;
  bool has_passed_exit = false;
};

}  // namespace

bool hoist_invariants(Function& function) {
  bool changed = false;
  expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    if (instruction.op != Op::loop) return false;
    Hoister hoister(rewriter, instruction);
    hoister.hoist_from(instruction.body());
    changed |= hoister.changed;
    return false;
  });
  return changed;
}

}  // namespace tic::passes
