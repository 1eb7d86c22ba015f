#include <algorithm>

#include "ir/activity.h"
#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/lane_guards.h"
#include "passes/cpu/latency.h"
#include "passes/cpu/widener.h"
#include "passes/lower/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

// A longer body gains too little from a second, unmasked copy to pay for compiling it.
constexpr size_t max_copied_body = 600;
constexpr size_t max_short_loop = 24, max_interleaved_body = 2400;
// Each lane has its own locals, on the stack.
constexpr int64_t max_local_bytes = 256 << 10;

int64_t local_bytes(const Region& body) {
  int64_t bytes = 0;
  for (const Instruction* local : find_all(body, Op::local)) bytes += local->immediates[0];
  return bytes;
}

// Independent vectors hide each other's latency, until they no longer fit the registers.
int vectors_in_flight(Builder& b, const Instruction& loop, int width) {
  const Region& body = loop.regions[0];
  InnerLoops inner = study_inner_loops(body);
  if (!inner.are_arithmetic) return 1;
  // Only the widest vectors come with 32 registers.
  int vectors = inner.diverge && inner.length <= max_short_loop && 4 * width == max_lanes_in_flight ? 4 : 2;
  const Value* count = axis_extents(b, loop)[0];
  auto is_too_many = [&] {
    return count_instructions(body) * vectors > max_interleaved_body ||
           (count->is_constant() && std::cmp_less_equal(count->bits, vectors * width / 2));
  };
  while (vectors > 1 && is_too_many()) vectors /= 2;
  return vectors;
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
Values run_in_lanes(Builder& b, const Instruction& loop, int native_width) {
  const Region& body = loop.regions[0];
  int vectors = vectors_in_flight(b, loop, native_width), width = vectors * native_width;
  bool has_fast_copy = count_instructions(body) * vectors <= max_copied_body;
  LaneShapes general(body, width, false), speculated(body, width, true);
  Values identities = reduction_identities(b, loop);
  for (Value*& identity : identities) identity = b.constant(identity->type.with_lanes(width), identity->bits);
  Value* count = axis_extents(b, loop)[0];
  // As a row of a small block is. Its masks are then constants.
  bool is_one_vector = count->is_constant() && count->bits > 0 && std::cmp_less_equal(count->bits, width);

  // These take and give the first index, the iterations left and the totals so far.
  auto advanced = [&](const Values& state, Value* used, const Values& totals) {
    return joined({b.apply(Op::add, state[0], used), b.apply(Op::sub, state[1], used)}, totals);
  };
  auto run_masked = [&](const Values& state) {
    Value* used = b.apply(Op::umin, state[1], width);
    Type lanes = i32.with_lanes(width);
    Value* lane_ids = b.make(Op::lane_ids, lanes, {});
    Value* mask = b.apply(Op::slt, lane_ids, b.make(Op::broadcast, lanes, {used}));
    Values shares = widen_body(b, body, general, {width, state[0], nullptr, mask, !has_fast_copy});
    for (size_t k = 0; k < shares.size(); ++k) shares[k] = b.select(mask, shares[k], identities[k]);
    return advanced(state, used, combine_reductions(b, loop, tail(state, 2), shares));
  };
  auto run_full = [&](const Values& state, Value* used) {
    Value* end = b.resize(used, i64, false);
    return advanced(
        state, used, b.loop(joined({b.constant(i64, 0)}, tail(state, 2)), [&](const Values& so_far) {
          Values shares = widen_body(b, body, speculated, {width, state[0], so_far[0], nullptr, true});
          Values totals = combine_reductions(b, loop, tail(so_far, 1), shares);
          Value* next = b.apply(Op::add, so_far[0], width);
          b.break_if(is_one_vector ? b.truth(true) : b.apply(Op::ule, end, next), totals);
          return joined({next}, totals);
        }));
  };
  auto run_some = [&](const Values& state) {
    if (!has_fast_copy) return run_masked(state);
    Value* safe = count_safe_indices(b, body, speculated, state[0], state[1], width);
    return b.branch(
        b.apply(Op::ne, safe, 0), [&] { return run_full(state, safe); }, [&] { return run_masked(state); });
  };
  Values start = joined({loop.operands[0], count}, identities);
  if (is_one_vector) return combine_lanes(b, loop, tail(run_some(start), 2), width);
  Values totals = b.loop(start, [&](const Values& state) {
    b.break_if(b.apply(Op::eq, state[1], 0), tail(state, 2));
    return run_some(state);
  });
  return combine_lanes(b, loop, totals, width);
}

}  // namespace

bool vectorize(Function& function, int width) {
  bool changed = expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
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
  split_vectors(function, width);
  return changed;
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
