#include "ir/rewriter.h"
#include "passes/analysis/induction.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/veil.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr uint64_t min_trips = 9, max_unrolled_trips = 64;
constexpr double max_accesses = 4000;

std::optional<Limit> unrollable_limit(const Instruction& instruction) {
  std::optional<Limit> limit = instruction.op == Op::loop ? as_counted(instruction) : std::nullopt;
  uint64_t trips = limit ? constant_trips(*limit).value_or(0) : 0;
  return trips >= min_trips && trips <= max_unrolled_trips ? limit : std::nullopt;
}

// Of locals, if a driver unrolls all that it may.
double unrolled_accesses(const Region& region) {
  double accesses = 0;
  for (const Instruction* each : region.body) {
    if (each->has_any(reads | writes) && each->reference()->made_by(Op::local) != nullptr) ++accesses;
    std::optional<Limit> limit = unrollable_limit(*each);
    for (const Region& inner : each->regions)
      accesses +=
          unrolled_accesses(inner) * static_cast<double>(limit ? constant_trips(*limit).value_or(1) : 1);
  }
  return accesses;
}

}  // namespace

bool keep_loops_rolled(Function& function) {
  if (function.kind != FunctionKind::task || unrolled_accesses(function.body) <= max_accesses) return false;
  std::map<const Instruction*, size_t> counters;
  for (const Instruction* loop : find_all(function.body, Op::loop))
    if (std::optional<Limit> limit = unrollable_limit(*loop)) counters[loop] = limit->counter.position;
  Veil veil(function);
  expand_each(function, [&](Rewriter& b, Instruction& loop) {
    if (auto found = counters.find(&loop); found != counters.end())
      loop.operands[found->second] = veil.cover(b, loop.operands[found->second]);
    return false;
  });
  return veil.finish();
}

}  // namespace tic::passes
