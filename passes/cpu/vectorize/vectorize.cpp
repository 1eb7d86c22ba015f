#include <cmath>

#include "ir/rewriter.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/vectorize/costs.h"
#include "passes/cpu/vectorize/inner_lanes.h"
#include "passes/cpu/vectorize/interior.h"
#include "passes/cpu/vectorize/lane_runner.h"
#include "passes/cpu/vectorize/latency.h"
#include "passes/cpu/vectorize/trusting_body.h"
#include "passes/cpu/vectorize/vector_forms.h"

namespace tic::passes {
using namespace ir;
namespace {

// Each lane has its own locals, on the stack.
constexpr int64_t max_local_bytes = 256 << 10;
// Scalar code for such a body is no longer than its vector code, but a second copy of it costs too much to
// compile.
constexpr size_t max_trusted_scalars = 600;

// What the estimate must promise, for lanes to leave the axis along which they need no sum across them.
constexpr double inner_lanes_gain = 1.5;

Values run_cheapest_way(Builder& b, const Instruction& loop, Congruence extent) {
  Module& module = b.function.module;
  const VectorUnit& unit = module.target.vectors;
  if (module.options.optimizes == 0 || contains_op(loop.body(), Op::watch))
    return run_one_by_one(b, loop, loop.body(), false);

  const Region* trusting = build_trusting_body(b.function, loop);
  const Region& code = trusting != nullptr ? *trusting : loop.body();
  bool trusts = trusting != nullptr && count_instructions(code) <= max_trusted_scalars;
  if (unit.lanes == 1) return trusts ? run_one_by_one(b, loop, code, true) : run_with_interior(b, loop);
  // Several vectors of arithmetic run together, which a short stretch would prevent.
  auto width = static_cast<int>(study_inner_loops(code).are_arithmetic ? max_lanes_in_flight : unit.lanes);
  VectorBody body{code, trusting != nullptr, LaneShapes(code), LaneShapes::speculated(code, width)};
  LanePlan plan = plan_lanes(loop, extent, code, body.general, body.speculated, module);
  bool fits = local_bytes(code) * unit.lanes <= max_local_bytes;
  double scalar = scalar_cost(code, body.general, module);
  const Region* inner = build_body_with_inner_lanes(b.function, loop);
  double with_inner = inner != nullptr ? scalar_cost(*inner, LaneShapes(*inner), module) : HUGE_VAL;

  if (fits && beats_scalar(plan.cost, scalar) && plan.cost < with_inner * inner_lanes_gain) {
    module.remark(loop.location, "vectorised across iterations");
    if (plan.fast_lanes != 0 && !body.speculated.assumptions.empty())
      module.remark(loop.location,
                    "the range is split into borders and interiors, which need no tests of the index");
    return run_in_lanes(b, loop, body, plan);
  }
  if (with_inner < scalar) {
    module.remark(loop.location, "the lanes run along an inner loop");
    return run_one_by_one(b, loop, *inner, false);
  }
  module.remark(loop.location,
                fits ? "not vectorised: its gathers, scatters or atomics make scalar code quicker"
                     : "not vectorised: each lane would need its own copy of large local arrays");
  return run_one_by_one(b, loop, trusts ? code : loop.body(), trusts);
}

bool vectorize_each(Function& function) {
  Ranges ranges;
  std::map<const Instruction*, Congruence> extents;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for))
    extents[loop] = congruence_of(ranges, ParallelLoop(*loop).high(0)) +
                    congruence_of(ranges, ParallelLoop(*loop).low(0)) * Congruence{0, -1};
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    if (loop.op != Op::parallel_for || ParallelLoop(loop).rank() != 1) return false;
    rewriter.replace(loop, run_cheapest_way(rewriter, loop, extents[&loop]));
    return true;
  });
}

}  // namespace

bool vectorize(Function& function) {
  if (function.lanes != 1 && function.body.arguments.empty()) {
    fill_vector_form(function);
    return true;
  }
  if (function.kind != FunctionKind::task || !vectorize_each(function)) return false;
  // For the inner loops that have become parallel.
  if (contains_op(function.body, Op::parallel_for)) vectorize_each(function);
  call_vector_forms(function);
  return true;
}

}  // namespace tic::passes
