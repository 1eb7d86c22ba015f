#include "passes/support/groups.h"

#include <numeric>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/support/sums.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;

Values axis_extents(Builder& builder, const Instruction& loop) {
  Values extents;
  ParallelLoop parallel(loop);
  for (size_t axis = 0; axis < parallel.rank(); ++axis) {
    Int low(builder, parallel.low(axis)), high(builder, parallel.high(axis));
    if (std::optional<int64_t> extent = parallel.constant_extent(axis))
      extents.push_back(builder.word(*extent));
    else
      extents.push_back(max(high, low) - low);
  }
  return extents;
}

int64_t likely_iterations(const Instruction& loop) {
  constexpr int64_t guessed = 256, most = 1 << 20;
  int64_t count = 1;
  for (size_t axis = 0; axis < ParallelLoop(loop).rank(); ++axis)
    count = std::clamp<int64_t>(count * ParallelLoop(loop).constant_extent(axis).value_or(guessed), 1, most);
  return count;
}

Values reduction_identities(Builder& builder, const Instruction& loop) {
  Values identities;
  for (size_t k = 0; k < loop.results.size(); ++k)
    identities.push_back(builder.identity(ParallelLoop(loop).combiner(k), loop.results[k]->type));
  return identities;
}

Values combine_reductions(Builder& builder, const Instruction& loop, const Values& a, const Values& b) {
  Values combined;
  for (size_t k = 0; k < a.size(); ++k)
    combined.push_back(builder.apply(ParallelLoop(loop).combiner(k), a[k], b[k]));
  return combined;
}

Values build_parallel_loop(Builder& builder, const Instruction& like, const Values& lows, const Values& highs,
                           const std::function<Values(const Values&)>& body) {
  Instruction& loop = builder.emit(Op::parallel_for, joined(lows, highs), like.immediates);
  loop.location = like.location;
  Region& region = loop.body();
  for (size_t axis = 0; axis < lows.size(); ++axis) builder.function.add_argument(region, i32);
  region.yields = builder.inside(region, [&] { return body(region.arguments); });
  for (const Value* total : like.results) builder.function.add_result(loop, total->type);
  return loop.results;
}

void for_each_index(Builder& b, const Values& extents, const std::function<void(const Values&)>& body) {
  if (extents.empty()) return body({});
  Region& inner = b.emit(Op::parallel_for, joined(Values(extents.size(), b.word(0)), extents)).body();
  while (inner.arguments.size() < extents.size()) b.function.add_argument(inner, i32);
  b.inside(inner, [&] { body(inner.arguments); });
}

Values run_axes_in_order(Builder& b, const Instruction& loop, const std::vector<size_t>& axes,
                         const std::function<Values(const Values&)>& rest) {
  ParallelLoop parallel(loop);
  Values indices(parallel.rank());
  if (axes.empty()) return rest(indices);
  RunningTotals running(b, loop);
  std::function<Values(size_t, const Values&)> run = [&](size_t level, const Values& state) {
    if (level == axes.size()) return running.add(state, rest(indices));
    size_t axis = axes[level];
    return b.fold_range(parallel.low(axis), parallel.high(axis), state,
                        [&](Value* index, const Values& so_far) {
                          indices[axis] = index;
                          return run(level + 1, so_far);
                        });
  };
  return running.totals(run(0, running.start()));
}

Values run_in_order(Builder& b, const Instruction& loop) {
  std::vector<size_t> axes(ParallelLoop(loop).rank());
  std::iota(axes.begin(), axes.end(), 0);
  return run_axes_in_order(b, loop, axes,
                           [&](const Values& indices) { return Cloner(b).splice(loop.body(), indices); });
}

bool make_serial(Function& function, const std::vector<Instruction*>& chosen) {
  return !chosen.empty() && expand_each(function, [&](Rewriter& b, const Instruction& each) {
    if ((each.op != Op::parallel_for && each.op != Op::in_groups) || std::ranges::count(chosen, &each) == 0)
      return false;
    if (each.op == Op::in_groups) return true;
    b.replace(each, run_in_order(b, each));
    return true;
  });
}

std::vector<Instruction*> group_parts(const Instruction& loop) {
  std::vector<Instruction*> parts = find_all(loop.body(), Op::in_groups);
  std::ranges::copy(find_all(loop.body(), Op::parallel_for), std::back_inserter(parts));
  return parts;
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
  Region& region = builder.emit(Op::for_groups, {count}, {size}).body();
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
    if (!shares.empty()) rewriter.when(Word(rewriter, invocation) == 0, [&] { kept.store(group, shares); });
  });
  combine_shares(rewriter, loop, kept, groups.count);
}

}  // namespace tic::passes
