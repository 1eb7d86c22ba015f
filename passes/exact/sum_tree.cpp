#include "passes/exact/sum_tree.h"

#include <bit>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/exact/slices.h"
#include "passes/support/groups.h"
#include "passes/support/sums.h"

namespace tic::passes {
using namespace ir;
namespace {

// These numbers decide the bits of a sum. A block has `strands` sums side by side, each of `fan_in` terms.
constexpr int64_t strands = 16, fan_in = 64, block = strands * fan_in, most_in_serial = 256;
// A longer loop runs in slices, whose shares stay in a cache.
int64_t slice_for(size_t sums) { return sums <= 4 ? 1 << 17 : 1 << 14; }
constexpr int64_t max_group_bytes = 2048;

Values add_in_order(Builder& b, const std::vector<Type>& types, Value* count,
                    const std::function<Value*(size_t sum, Value* k)>& term) {
  Values zeros;
  for (Type type : types) zeros.push_back(b.real(type, 0));
  return b.fold_range(b.word(0), count, zeros, [&](Value* k, Values totals) {
    for (size_t sum = 0; sum < totals.size(); ++sum) totals[sum] = Real(b, totals[sum]) + term(sum, k);
    return totals;
  });
}

std::vector<Type> sum_types(const Instruction& loop) {
  std::vector<Type> types;
  for (size_t k : float_sums_of(loop)) types.push_back(loop.results[k]->type);
  return types;
}

Values with_sums(Values results, const Values& sums) {
  auto next = sums.begin();
  for (Value*& result : results)
    if (result == nullptr) result = *next++;
  return results;
}

class Tree {
 public:
  Tree(Builder& builder, const Instruction& loop, SumScratch& scratch)
      : b(builder), loop(loop), slices(builder, loop, slice_for(types.size())) {
    for (int64_t most = slices.most;; most = (most + block - 1) / block * strands) {
      auto length = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max(most, block)));
      std::vector<int>& level = levels.emplace_back();
      for (Type type : types) level.push_back(scratch.take({length}, type.bytes(), loop.location));
      if (most <= most_in_serial) break;
    }
  }

  Values build() {
    if (slices.is_whole()) return run_slice();
    return running.totals(
        slices.run(running.start(), [&](const Values& state) { return running.add(state, run_slice()); }));
  }

 private:
  Value* at(size_t level, size_t sum, Value* position) {
    return b.element(b.field(levels[level][sum]), {position});
  }

  Values run_slice() {
    Values results = copy_without_sums(b, loop, slices.lows, slices.highs,
                                       [&](const Values& indices, const Values& shares) {
                                         Value* position = slices.position_of(indices);
                                         for (size_t sum = 0; sum < shares.size(); ++sum)
                                           b.store(at(0, sum, position), shares[sum]);
                                       });
    Word count(b, slices.count());
    for (size_t level = 1; level < levels.size(); ++level) count = Word(b, fill(level, count));
    return with_sums(results, add_in_order(b, types, count, [&](size_t sum, Value* k) {
                       return b.load(types[sum], at(levels.size() - 1, sum, k));
                     }));
  }

  // From `count` terms of the level before. Gives this level's count.
  Value* fill(size_t level, Word count) {
    Word blocks = (count + (block - 1)) / block;
    for_each_index(b, {blocks, b.word(strands)}, [&](const Values& index) {
      Word first = Word(b, index[0]) * block + index[1];
      Values totals = add_in_order(b, types, b.word(fan_in), [&](size_t sum, Value* k) -> Value* {
        Word position = Word(b, k) * strands + first;
        return select(position < count, Real(b, b.load(types[sum], at(level - 1, sum, position))), 0);
      });
      for (size_t sum = 0; sum < totals.size(); ++sum)
        b.store(at(level, sum, Word(b, index[0]) * strands + index[1]), totals[sum]);
    });
    return blocks * strands;
  }

  Builder& b;
  const Instruction& loop;
  const RunningTotals running{b, loop};
  const std::vector<Type> types = sum_types(loop);
  Slices slices;
  std::vector<std::vector<int>> levels;  // a field for each sum
};

}  // namespace

std::vector<size_t> float_sums_of(const Instruction& loop) {
  std::vector<size_t> sums;
  for (size_t k = 0; k < loop.results.size(); ++k)
    if (ParallelLoop(loop).combiner(k) == Op::fadd) sums.push_back(k);
  return sums;
}

Values copy_without_sums(Builder& b, const Instruction& loop, const Values& lows, const Values& highs,
                         const TakeShares& take) {
  Instruction& copy = b.emit(Op::parallel_for, joined(lows, highs));
  Region& body = copy.body();
  while (body.arguments.size() < lows.size()) b.function.add_argument(body, i32);
  Values results(loop.results.size()), sums;
  b.inside(body, [&] {
    Values shares = Cloner(b).splice(loop.body(), body.arguments);
    for (size_t k = 0; k < shares.size(); ++k) {
      bool is_sum = ParallelLoop(loop).combiner(k) == Op::fadd;
      (is_sum ? sums : body.yields).push_back(shares[k]);
      if (is_sum) continue;
      copy.immediates.push_back(loop.immediates[k]);
      results[k] = b.function.add_result(copy, shares[k]->type);
    }
    take(body.arguments, sums);
  });
  return results;
}

Values sum_by_tree(Builder& b, const Instruction& loop, SumScratch& scratch) {
  return Tree(b, loop, scratch).build();
}

std::optional<Values> sum_in_group(Builder& b, const Instruction& loop) {
  ParallelLoop parallel(loop);
  const std::vector<Type> types = sum_types(loop);
  int64_t count = likely_iterations(loop), bytes = 0;
  for (Type type : types) bytes += count * type.bytes();
  for (size_t axis = 0; axis < parallel.rank(); ++axis)
    if (parallel.constant_extent(axis).value_or(0) == 0 || bytes > max_group_bytes) return std::nullopt;
  Values kept, extents = axis_extents(b, loop);
  for (Type type : types) kept.push_back(b.local(count * type.bytes()));
  auto at = [&](size_t sum, Value* k) { return b.item(kept[sum], k, types[sum].bytes(), count); };
  Values results = copy_without_sums(b, loop, parallel.lows(), parallel.highs(),
                                     [&](const Values& indices, const Values& shares) {
                                       Value* position = position_in(b, indices, parallel.lows(), extents);
                                       for (size_t sum = 0; sum < shares.size(); ++sum)
                                         b.store(at(sum, position), shares[sum]);
                                     });
  return with_sums(results, add_in_order(b, types, b.word(count), [&](size_t sum, Value* k) {
                     return b.load(types[sum], at(sum, k));
                   }));
}

}  // namespace tic::passes
