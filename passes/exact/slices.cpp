#include "passes/exact/slices.h"

#include <unordered_set>

#include "ir/arithmetic.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;

bool host_knows_bounds(const Instruction& loop) {
  std::unordered_set<const Value*> seen;
  for (Values pending = loop.operands; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    if (value->is_constant() || !seen.insert(value).second) continue;
    const Instruction* source = value->argument_of != nullptr ? value->argument_of->owner : value->definition;
    if (value->argument_of != nullptr && source->op == Op::loop) {
      size_t k = Loop(*source).position_of(value).value_or(0);
      pending.insert(pending.end(), {Loop(*source).initial()[k], Loop(*source).next()[k]});
    } else if (source->has_any(pure)) {
      pending = joined(pending, source->operands);
    } else {
      return false;
    }
  }
  return true;
}

Value* position_in(Builder& b, const Values& indices, const Values& lows, const Values& extents) {
  Word position(b, b.word(0));
  for (size_t axis = 0; axis < indices.size(); ++axis)
    position = position * extents[axis] + (Word(b, indices[axis]) - lows[axis]);
  return position;
}

Slices::Slices(Builder& builder, const Instruction& loop, int64_t limit)
    : lows(ParallelLoop(loop).lows()),
      highs(ParallelLoop(loop).highs()),
      b(builder),
      loop(loop),
      extents(axis_extents(builder, loop)),
      lengths(extents),
      steps(extents.size()) {
  int64_t whole = 1;
  size_t axis = extents.size();
  for (; axis > 0 && extents[axis - 1]->is_constant() &&
         extents[axis - 1]->bits * whole <= static_cast<uint64_t>(limit);
       --axis)
    whole *= std::max<int64_t>(extents[axis - 1]->signed_bits(), 1);
  most = axis == 0 ? whole : limit;
  for (Word room(b, b.word(limit / whole)); axis > 0; --axis) {
    steps[axis - 1] = clamp(Word(b, extents[axis - 1]), 1, room);
    room = room / steps[axis - 1];
  }
}

Values Slices::run(const Values& state, const Step& slice, size_t axis) {
  if (axis == steps.size() || steps[axis] == nullptr) return slice(state);
  Word step(b, steps[axis]), extent(b, extents[axis]);
  Word slices = select(extent == 0, 0, (extent - 1) / step + 1);
  return b.fold_range(b.word(0), slices, state, [&](Value* number, const Values& so_far) {
    lengths[axis] = min(extent - step * number, step);
    lows[axis] = step * number + ParallelLoop(loop).low(axis);
    highs[axis] = Word(b, lows[axis]) + lengths[axis];
    return run(so_far, slice, axis + 1);
  });
}

Value* Slices::count() const {
  Word product(b, b.word(1));
  for (Value* length : lengths) product = product * length;
  return product;
}

}  // namespace tic::passes
