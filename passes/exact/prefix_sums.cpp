#include "passes/exact/prefix_sums.h"

#include <bit>

#include "ir/arithmetic.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t run_bits = 8, run_length = 1 << run_bits;

}  // namespace

PrefixSums::PrefixSums(Builder& builder, int64_t most, SumScratch& scratch) : b(builder) {
  for (auto length = static_cast<int64_t>(std::bit_ceil<uint64_t>(most));; length >>= run_bits) {
    levels.push_back(scratch.take({std::max(length, run_length)}, 4, b.location));
    if (length <= run_length) break;
  }
}

Value* PrefixSums::at(size_t level, Value* position) const {
  return b.element(b.field(levels[level]), {position});
}

void PrefixSums::set(Value* position, Value* count) const { b.store(at(0, position), count); }

Value* PrefixSums::scan_run(size_t level, Value* first, Value* end) const {
  return b.fold_range(first, end, {b.word(0)}, [&](Value* position, const Values& sum) {
    Word count(b, b.load(i32, at(level, position)));
    b.store(at(level, position), sum[0]);
    return Values{count + sum[0]};
  })[0];
}

Value* PrefixSums::scan(Value* number) const {
  Word count(b, number);
  for (size_t level = 0; level + 1 < levels.size(); ++level) {
    Word runs = (count + (run_length - 1)) >> run_bits;
    for_each_index(b, {runs}, [&](const Values& run) {
      Word first = Word(b, run[0]) << run_bits;
      b.store(at(level + 1, run[0]), scan_run(level, first, min(first + run_length, count)));
    });
    count = runs;
  }
  return scan_run(levels.size() - 1, b.word(0), count);
}

Value* PrefixSums::before(Value* position) const {
  Word sum(b, b.word(0));
  for (size_t level = 0; level < levels.size(); ++level)
    sum = sum + b.load(i32, at(level, Word(b, position) >> level * run_bits));
  return sum;
}

}  // namespace tic::passes
