#include "passes/lower/groups.h"

#include "passes/lower/support.h"

namespace tic::passes {
using namespace ir;

Values axis_extents(Builder& builder, const Instruction& loop) {
  Values extents;
  for (size_t axis = 0, rank = loop.operands.size() / 2; axis < rank; ++axis) {
    Value *low = loop.operands[axis], *high = loop.operands[rank + axis];
    if (low->is_constant() && high->is_constant())
      extents.push_back(builder.word(std::max<int64_t>(high->signed_bits() - low->signed_bits(), 0)));
    else
      extents.push_back(builder.apply(Op::sub, builder.apply(Op::smax, high, low), low));
  }
  return extents;
}

Values reduction_identities(Builder& builder, const Instruction& loop) {
  Values identities;
  for (size_t k = 0; k < loop.results.size(); ++k)
    identities.push_back(builder.identity(loop.immediate_op(k), loop.results[k]->type));
  return identities;
}

Values combine_reductions(Builder& builder, const Instruction& loop, const Values& a, const Values& b) {
  Values combined;
  for (size_t k = 0; k < a.size(); ++k) combined.push_back(builder.apply(loop.immediate_op(k), a[k], b[k]));
  return combined;
}

GroupValues::GroupValues(Builder& builder, const Values& like, int64_t max_groups) : b(builder) {
  for (const Value* value : like)
    arrays.emplace_back(value->type, reserve_frame(b.function, max_groups * value->type.bytes()));
}

Values GroupValues::load(Value* group) const {
  Values values;
  for (auto [type, offset] : arrays) values.push_back(b.read(type, frame_of(b), group, offset));
  return values;
}

void GroupValues::store(Value* group, const Values& values) const {
  for (size_t k = 0; k < arrays.size(); ++k) b.write(frame_of(b), group, arrays[k].second, values[k]);
}

void for_groups(Builder& builder, Value* count, int size, const std::function<void(Value*, Value*)>& body) {
  Region& region = builder.emit(Op::for_groups, {count}, {size}).regions[0];
  Value* group = builder.function.add_argument(region, i32);
  Value* invocation = builder.function.add_argument(region, i32);
  builder.inside(region, [&] { body(group, size == 1 ? builder.word(0) : invocation); });
}

void combine_shares(Rewriter& rewriter, const Instruction& loop, const GroupValues& shares, Value* count) {
  if (loop.results.empty()) return;
  auto add_share = [&](Value* group, const Values& totals) {
    return combine_reductions(rewriter, loop, totals, shares.load(group));
  };
  rewriter.replace(
      loop, rewriter.fold_range(rewriter.word(0), count, reduction_identities(rewriter, loop), add_share));
}

void divide_among_groups(Rewriter& rewriter, const Instruction& loop, Groups groups,
                         const std::function<Values(Value*, Value*)>& body) {
  GroupValues kept(rewriter, loop.results, groups.max_count);
  for_groups(rewriter, groups.count, groups.size, [&](Value* group, Value* invocation) {
    Values shares = body(group, invocation);
    if (!shares.empty())
      rewriter.when(rewriter.apply(Op::eq, invocation, 0), [&] { kept.store(group, shares); });
  });
  combine_shares(rewriter, loop, kept, groups.count);
}

}  // namespace tic::passes
