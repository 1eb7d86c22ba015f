#include "passes/analysis/updates.h"

namespace tic::passes {
using namespace ir;

std::optional<Change> change_by(const Instruction& access) {
  if (access.op == Op::atomic) return Change{access.combiner(), access.value()};
  if (access.op != Op::update) return std::nullopt;
  const Region& region = access.body();
  const Instruction* narrowed = region.yields[0]->made_by(Op::fconvert);
  const Instruction* change = narrowed != nullptr ? narrowed->operand()->definition : nullptr;
  if (change == nullptr || !change->has_any(combines)) return std::nullopt;
  Value *old = change->left(), *term = change->right();
  if (change->has_any(commutative) && region.defines(*term)) std::swap(old, term);
  const Instruction* widened = old->made_by(Op::fconvert);
  if (widened == nullptr || widened->operand() != region.arguments[0] || region.defines(*term))
    return std::nullopt;
  return Change{change->op, term};
}

}  // namespace tic::passes
