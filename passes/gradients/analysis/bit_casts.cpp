#include <algorithm>

#include "passes/gradients/analysis/refusals.h"
#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;
namespace {

// A product is left out: it makes a hash, which has no derivative to lose.
bool moves_bits(Op op) {
  switch (op) {
    case Op::add:
    case Op::sub:
    case Op::and_:
    case Op::or_:
    case Op::xor_:
    case Op::trunc:
    case Op::zext:
    case Op::sext:
    case Op::select:
    case Op::bitcast: return true;
    default: return has_any(op, shifts);
  }
}

}  // namespace

void check_bit_casts(const Instruction& root, const Activity& activity) {
  const Region& region = root.body();
  std::vector<Instruction*> casts = find_all(region, Op::bitcast);
  std::erase_if(casts, [&](const Instruction* cast) {
    return mark_of(*cast->operand()) != Mark::bits || !activity.is_varied(cast->operand());
  });
  if (casts.empty()) return;
  Flows flows;
  auto connect = [&](const Value* source, const Value* target) {
    if (!source->type.is_bool()) flows.connect(source, target);
  };
  walk(region, [&](const Instruction& each) {
    for_each_handover(each, connect);
    if (is_place_access(each)) flows.add_access(each);
    // The bits may pass through a float of another width.
    if (each.op == Op::derive && mark_of(*each.result()) == Mark::bits)
      connect(each.operands[0], each.result());
    if (moves_bits(each.op))
      for (const Value* operand : each.operands) connect(operand, each.result());
  });
  ValueSet influences = activity.influences();
  for (const Instruction* cast : casts) {
    ValueSet pieces;
    flows.spread(cast->result(), pieces);
    if (std::ranges::any_of(pieces, [&](const Value* piece) { return influences.contains(piece); }))
      throw SourceError(
          cast->location,
          "these bits become a float again, without the derivative that this value has; give "
          "one with ad::custom, cast ad::stop(value), or put the floats first in a union or a variant");
  }
}

}  // namespace tic::passes
