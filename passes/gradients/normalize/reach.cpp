#include "passes/gradients/normalize/reach.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/gradients/analysis/touches.h"
#include "passes/gradients/rules.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Computes values ahead of their place, without derivatives.
class Preview {
 public:
  Preview(Builder& b, Cloner& copies, const Instruction& root, const Effects& written, const Region& home)
      : cloner(b, [&copies](Value* value) { return copies(value); }),
        copies(copies),
        region(root.body()),
        written(written),
        home(home) {}

  bool compute(Value* value) {
    if (!region.defines(*value) || copies.is_bound(value) || cloner.is_bound(value)) return true;
    Instruction* source = value->definition;
    if (source == nullptr || !can_move(*source)) return false;
    if (source->op == Op::derive) {
      if (!compute(source->value())) return false;
      cloner.bind(value, cloner(source->value()));
      return true;
    }
    if (!std::ranges::all_of(free_values(*source), [&](Value* each) { return compute(each); })) return false;
    // A pole must give an infinity.
    cloner.clone(*source).mode = FloatMode::fusable;
    return true;
  }

  Cloner cloner;

 private:
  // A load stays under its conditions, which may keep it in bounds.
  bool can_move(const Instruction& source) const {
    bool can = true;
    walk_from(source, [&](const Instruction& each) {
      can &= each.op == Op::load ? source.parent == &home && !written.may_change(accessed_place(each))
                                 : each.has_any(pure) || each.op == Op::if_;
    });
    return can;
  }

  const Cloner& copies;
  const Region& region;
  const Effects& written;
  const Region& home;
};

}  // namespace

Value* build_reach(Builder& b, Cloner& copies, const Instruction& root, const Effects& written,
                   const Value& value, const Values& factors) {
  const Region& home = *value.definition->parent;
  Preview here(b, copies, root, written, home), at_zero(b, copies, root, written, home);
  Value* zero = b.constant(value.type, 0);
  Real reach(b, factors.empty() ? zero : b.real(value.type, 1));
  Value* distance = value.definition->value();
  at_zero.cloner.bind(&value, zero);
  if (!here.compute(distance)) return zero;
  b.mode = FloatMode::fusable;
  for (Value* factor : factors) {
    if (!here.compute(factor) || !at_zero.compute(factor)) return zero;
    Real size(b, convert_float(b, here.cloner(factor), value.type));
    Real change = size - convert_float(b, at_zero.cloner(factor), value.type);
    Real own = (here.cloner(distance) * size / change).abs();
    Truth is_finite = change.abs() < 1e30;
    own = select(change == zero, reach, min(reach, own));
    reach = select(is_finite, own, zero);
  }
  return stopped(b, reach);
}

}  // namespace tic::passes
