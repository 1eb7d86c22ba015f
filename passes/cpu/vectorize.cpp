#include <algorithm>

#include "ir/activity.h"
#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/lane_guards.h"
#include "passes/cpu/widener.h"
#include "passes/lower/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

// A longer body gains too little from a second, unmasked copy to pay for compiling it.
constexpr size_t max_copied_body = 600;
// Each lane has its own locals, on the stack.
constexpr int64_t max_local_bytes = 256 << 10;

int64_t local_bytes(const Region& body) {
  int64_t bytes = 0;
  for (const Instruction* local : find_all(body, Op::local)) bytes += local->immediates[0];
  return bytes;
}

Values run_serially(Builder& b, const Instruction& loop) {
  return b.fold_range(loop.operands[0], loop.operands[1], reduction_identities(b, loop),
                      [&](Value* index, const Values& totals) {
                        return combine_reductions(b, loop, totals,
                                                  Cloner(b).splice(loop.regions[0], {index}));
                      });
}

Values combine_lanes(Builder& b, const Instruction& loop, const Values& vectors, int width) {
  if (vectors.empty()) return {};
  Values arrays;
  for (Value* vector : vectors) arrays.push_back(spill_lanes(b, vector));
  return b.fold_range(b.word(0), b.word(width), reduction_identities(b, loop),
                      [&](Value* lane, const Values& totals) {
                        Values shares;
                        for (size_t k = 0; k < arrays.size(); ++k)
                          shares.push_back(b.read(totals[k]->type, arrays[k], lane, 0));
                        return combine_reductions(b, loop, totals, shares);
                      });
}

// Full vectors away from borders take an unmasked copy of the body; all others take the general, masked one.
Values run_in_lanes(Builder& b, const Instruction& loop, int width) {
  const Region& body = loop.regions[0];
  bool has_fast_copy = count_instructions(body) <= max_copied_body;
  LaneShapes general(body, width, false), speculated(body, width, true);
  Values identities = reduction_identities(b, loop);
  for (Value*& identity : identities) identity = b.constant(identity->type.with_lanes(width), identity->bits);
  Value* count = axis_extents(b, loop)[0];

  // Takes and gives the first index, the iterations left and the totals so far.
  auto run_vector = [&](const Values& state) {
    Value *first = state[0], *left = state[1];
    Values so_far = tail(state, 2);
    Value* lanes_used = b.apply(Op::umin, left, width);
    auto run_masked = [&] {
      Type lanes = i32.with_lanes(width);
      Value* lane_ids = b.make(Op::lane_ids, lanes, {});
      Value* mask = b.apply(Op::slt, lane_ids, b.make(Op::broadcast, lanes, {lanes_used}));
      Values shares = widen_body(b, body, general, {width, first, mask, !has_fast_copy});
      for (size_t k = 0; k < shares.size(); ++k) shares[k] = b.select(mask, shares[k], identities[k]);
      return combine_reductions(b, loop, so_far, shares);
    };
    auto run_full = [&] {
      return combine_reductions(b, loop, so_far,
                                widen_body(b, body, speculated, {width, first, nullptr, true}));
    };
    Values next;
    if (has_fast_copy) {
      Value* is_inside = build_lane_guard(b, body, speculated, first, b.apply(Op::add, first, width - 1));
      next =
          b.branch(b.apply(Op::and_, b.apply(Op::ule, b.word(width), left), is_inside), run_full, run_masked);
    } else {
      next = run_masked();
    }
    return joined({b.apply(Op::add, first, width), b.apply(Op::sub, left, lanes_used)}, next);
  };
  Values start = joined({loop.operands[0], count}, identities);
  // A row of a small block is one vector, whose masks are then constants.
  if (count->is_constant() && count->bits > 0 && std::cmp_less_equal(count->bits, width))
    return combine_lanes(b, loop, tail(run_vector(start), 2), width);
  Values totals = b.loop(start, [&](const Values& state) {
    b.break_if(b.apply(Op::eq, state[1], 0), tail(state, 2));
    return run_vector(state);
  });
  return combine_lanes(b, loop, totals, width);
}

}  // namespace

bool vectorize(Function& function, int width) {
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    if (loop.op != Op::parallel_for || loop.operands.size() != 2) return false;
    bool fits = local_bytes(loop.regions[0]) * width <= max_local_bytes;
    if (width > 1)
      function.module.remark(
          loop.location, fits ? "vectorised across iterations"
                              : "not vectorised: each lane would need its own copy of large local arrays");
    rewriter.replace(loop,
                     width > 1 && fits ? run_in_lanes(rewriter, loop, width) : run_serially(rewriter, loop));
    return true;
  });
}

Pass vectorize_pass(int width) {
  return {"vectorize", [width](Module& module) {
            bool changed = false;
            for (Function* task : module.functions_of(FunctionKind::task)) {
              note_function(*task);
              changed |= vectorize(*task, width);
            }
            return changed;
          }};
}

}  // namespace tic::passes
