#include "passes/cpu/vectorize/interior.h"

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/views.h"
#include "passes/analysis/affine.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_copied = 400;

// Of the loop's index plus `shift`.
struct Clamp {
  const Instruction* instruction;
  Value *moving, *limit;
  int64_t shift;
};

std::vector<Clamp> clamps_in(const Region& body) {
  std::vector<Clamp> clamps;
  walk(body, [&](const Instruction& each) {
    if ((each.op != Op::smin && each.op != Op::smax) || each.result()->type != i32) return;
    for (auto [moving, limit] : {std::pair(each.left(), each.right()), std::pair(each.right(), each.left())})
      if (std::optional<int64_t> shift = constant_difference(moving, body.arguments[0]);
          shift && !body.defines(*limit))
        clamps.push_back({&each, moving, limit, *shift});
  });
  return clamps;
}

}  // namespace

Values run_with_interior(Builder& b, const Instruction& loop) {
  const Region& body = loop.body();
  auto run = [&](Value* first, Value* end, const Values& so_far, const std::vector<Clamp>& idle) {
    return b.fold_range(first, end, so_far, [&](Value* index, const Values& totals) {
      Cloner copy(b);
      Values shares = copy.splice(body, {index});
      for (const Clamp& clamp : idle) {
        Instruction& own = *copy(clamp.instruction->result())->definition;
        own.op = Op::second;
        own.operands = {clamp.limit, copy(clamp.moving)};
      }
      return combine_reductions(b, loop, totals, shares);
    });
  };
  Value *low = ParallelLoop(loop).low(0), *high = ParallelLoop(loop).high(0);
  std::vector<Clamp> clamps = count_instructions(body) <= max_copied ? clamps_in(body) : std::vector<Clamp>{};
  if (clamps.empty()) return run(low, high, reduction_identities(b, loop), {});

  Int first = Int(b, low).resized(i64), whole_end = Int(b, high).resized(i64), end = whole_end;
  for (const Clamp& clamp : clamps) {
    Int edge = Int(b, clamp.limit).resized(i64) - clamp.shift;
    // The sum must not wrap either.
    first = max(clamp.instruction->op == Op::smax ? max(first, edge) : first, INT32_MIN - clamp.shift);
    end = min(clamp.instruction->op == Op::smin ? min(end, edge + 1) : end, INT32_MAX - clamp.shift);
  }
  first = min(first, whole_end);
  Value *inner_first = first.resized(i32), *inner_end = max(end, first).resized(i32);
  Values totals = run(low, inner_first, reduction_identities(b, loop), {});
  return run(inner_end, high, run(inner_first, inner_end, totals, clamps), {});
}

}  // namespace tic::passes
