#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/float_ranges.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;
namespace {

// The conversions from which integer arithmetic computes the indices that are still checked.
std::vector<const Instruction*> conversions_in_indices(const Function& function) {
  Values waiting;
  walk(function.body, [&](const Instruction& check) {
    if (!is_index_check(check)) return;
    Values indices =
        check.op == Op::check_fixed ? FixedIndices(check).indices() : place_of(check.reference()).indices;
    waiting.insert(waiting.end(), indices.begin(), indices.end());
  });
  std::unordered_set<const Value*> seen;
  std::vector<const Instruction*> found;
  while (!waiting.empty()) {
    const Value* value = waiting.back();
    waiting.pop_back();
    const Instruction* source = value->definition;
    if (value->type != i32 || source == nullptr || !source->has_any(pure) || !seen.insert(value).second)
      continue;
    if (source->op == Op::ftos)
      found.push_back(source);
    else
      waiting.insert(waiting.end(), source->operands.begin(), source->operands.end());
  }
  return found;
}

}  // namespace

bool clamp_conversions(Function& function) {
  Ranges ranges;
  std::unordered_map<const Instruction*, std::pair<int64_t, int64_t>> limits;
  for (const Instruction* conversion : conversions_in_indices(function)) {
    auto [low, high, may_be_nan] = float_range_of(ranges.at(*conversion), conversion->operand());
    if (low <= INT32_MIN || high >= INT32_MAX) continue;
    // A NaN converts to 0.
    limits[conversion] = {may_be_nan ? std::min(low, 0.0) : low, may_be_nan ? std::max(high, 0.0) : high};
  }
  return !limits.empty() && expand_each(function, [&](Rewriter& b, const Instruction& conversion) {
    if (!limits.contains(&conversion)) return false;
    auto [low, high] = limits.at(&conversion);
    Int whole(b, b.make(Op::ftos, i32, {conversion.operand()}));
    b.replace(conversion, {low == 0 ? min(Word(whole), high).value() : clamp(whole, low, high).value()});
    return true;
  });
}

}  // namespace tic::passes
