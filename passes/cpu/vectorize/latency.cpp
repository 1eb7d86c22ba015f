#include "passes/cpu/vectorize/latency.h"

#include <algorithm>

#include "passes/cpu/vectorize/lane_shapes.h"

namespace tic::passes {
using namespace ir;

InnerLoops study_inner_loops(const Region& body) {
  // Atomics run lane by lane, and each lane has its own locals.
  if (!contains_op(body, Op::loop) || contains_op(body, Op::rmw) || contains_op(body, Op::rmw_cas) ||
      contains_op(body, Op::local))
    return {};
  LaneShapes shapes(body);
  auto differs = [&](const Value* value) { return !shapes(value).is_uniform(); };
  InnerLoops found{.are_arithmetic = true};
  walk(body, [&](const Instruction& each) {
    if (each.op == Op::loop) {
      size_t length = 0;
      walk(each.body(),
           [&](const Instruction& inner) { length += std::ranges::any_of(inner.results, differs) ? 1 : 0; });
      found.length = std::max(found.length, length);
      found.diverge |= !shapes.exits_together(each);
    }
    if (!each.has_any(reads | writes) || std::ranges::none_of(each.operands, differs)) return;
    ++found.outer_accesses;
    if (const Instruction* loop = each.enclosing(Op::loop); loop != nullptr && body.contains(*loop))
      found.are_arithmetic = false;
  });
  found.are_arithmetic &= found.length > 0;
  return found;
}

}  // namespace tic::passes
