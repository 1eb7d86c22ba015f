// Where a trusting body gives up, the rest of the iterations run one by one, with every check.
#include "passes/cpu/vectorize/lane_runner.h"

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/cpu/vectorize/split_vectors.h"
#include "passes/cpu/vectorize/stretches.h"
#include "passes/cpu/vectorize/widener.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

Values run_scalars(Builder& b, const Instruction& loop, const Region& body, Value* first, Value* end,
                   const Values& so_far) {
  return b.fold_range(first, end, so_far, [&](Value* index, const Values& totals) {
    return combine_reductions(b, loop, totals, Cloner(b).splice(body, {index}));
  });
}

class LaneRunner {
 public:
  LaneRunner(Builder& b, const Instruction& loop, const VectorBody& body, const LanePlan& plan)
      : b(b),
        loop(loop),
        body(body),
        plan(plan),
        total_lanes(plan.masked_lanes != 0 ? plan.masked_lanes : plan.register_lanes) {}

  Values run() {
    Value* count = axis_extents(b, loop)[0];
    // As a row of a small block is. Its masks are then constants.
    is_one_vector = count->is_constant() && count->bits > 0 &&
                    std::cmp_less_equal(count->bits, plan.masked_lanes) && !plan.masked_copy_speculates;
    State state{ParallelLoop(loop).low(0), count, b.truth(false), reduction_identities(b, loop),
                identities(total_lanes)};
    if (is_one_vector) {
      state = run_some(state);
      if (body.is_trusting) state = run_scalars(state, state.left);
    } else {
      state = unpacked(b.loop(state.packed(), [&](const Values& so_far) {
        b.break_if(Word(b, unpacked(so_far).left) == 0, so_far);
        return run_some(unpacked(so_far)).packed();
      }));
    }
    return combine_reductions(b, loop, state.scalars, folded(state.vectors, 1));
  }

 private:
  struct State {
    Value *first, *left, *gave_up;
    Values scalars, vectors;  // the totals

    Values packed() const { return joined(joined({first, left, gave_up}, scalars), vectors); }
  };

  State unpacked(const Values& all) const {
    auto scalars = all.begin() + 3, vectors = scalars + std::ssize(loop.results);
    return {all[0], all[1], all[2], {scalars, vectors}, {vectors, all.end()}};
  }

  State choose(Value* condition, const std::function<State()>& then,
               const std::function<State()>& otherwise) {
    return unpacked(
        b.branch(condition, [&] { return then().packed(); }, [&] { return otherwise().packed(); }));
  }

  State advanced(State state, Value* used) {
    state.first = Word(b, state.first) + used;
    state.left = Word(b, state.left) - used;
    return state;
  }

  Values identities(int lanes) {
    Values all = reduction_identities(b, loop);
    for (Value*& identity : all) identity = b.constant(identity->type.with_lanes(lanes), identity->bits);
    return all;
  }

  // Combines the halves of each total until it has so many lanes.
  Values folded(Values totals, int lanes) {
    for (size_t k = 0; k < totals.size(); ++k) {
      for (Value*& total = totals[k]; total->type.lanes > lanes;) {
        Type half = total->type.with_lanes(total->type.lanes / 2);
        Value* both = spill_lanes(b, total);
        Value* lower = b.read(half, both, b.word(0), 0);
        total = b.apply(ParallelLoop(loop).combiner(k), lower,
                        b.read(half, both, b.word(0), int64_t{half.lanes} * half.bytes()));
      }
    }
    return totals;
  }

  Truth take_outcome(Values& shares) {
    Value* ran = body.is_trusting ? shares.back() : b.truth(true);
    shares.resize(loop.results.size());
    return {b, ran};
  }

  State run_scalars(State state, Value* used) {
    state.scalars =
        passes::run_scalars(b, loop, loop.body(), state.first, Word(b, state.first) + used, state.scalars);
    return advanced(state, used);
  }

  State run_masked(State state, Value* available) {
    int width = plan.masked_lanes;
    Word used = min(Word(b, available), width);
    Type lanes = i32.with_lanes(width);
    Int lane_ids(b, b.make(Op::lane_ids, lanes, {}));
    Truth mask = lane_ids < b.make(Op::broadcast, lanes, {used});
    Values shares =
        widen_body(b, body.code, plan.masked_copy_speculates ? body.speculated : body.general,
                   {width, state.first, nullptr, nullptr, mask, plan.fast_lanes == 0, body.is_trusting});
    Truth ran = take_outcome(shares);
    Truth counts = body.is_trusting ? mask & b.make(Op::broadcast, mask->type, {ran}) : mask;
    Values nothing = identities(width);
    for (size_t k = 0; k < shares.size(); ++k) shares[k] = b.select(counts, shares[k], nothing[k]);
    state.vectors = combine_reductions(b, loop, state.vectors, shares);
    state.gave_up = !ran;
    return advanced(state, select(ran, used, 0));
  }

  // A body that may give up on the way must keep to the order.
  bool alternates() const { return plan.alternates && !body.is_trusting; }

  Value* after(Word done, Value* step, Word last) {
    if (plan.may_overlap) return done + step;
    if (!alternates()) return done + plan.fast_lanes;
    Word next = done + 2 * plan.fast_lanes;
    return select(next > last, plan.fast_lanes, next);
  }

  // Where vectors may overlap, the second one starts at a multiple of a register's lanes, as rows tend to in
  // memory.
  State run_fast(State state, Word safe) {
    int width = plan.fast_lanes;
    Word used = plan.may_overlap ? safe : safe & -width;
    Word last = (used - width).resized(i64);
    Word skipped = plan.may_overlap ? Word(b, state.first) & (plan.register_lanes - 1) : Word(b, b.word(0));
    Word final = alternates() ? last - one_if(((last & width) == 0) & (last != 0), i64) * width : last;
    StartValues at_start = compute_start_values(b, body.code, body.speculated, state.first);
    Values start = joined({b.constant(i64, 0), (width - skipped).resized(i64)}, identities(width));
    Values end = b.loop(start, [&](const Values& so_far) {
      // Clamped here, so that each vector waits for only a sum of the one before.
      Word done = plan.may_overlap ? min(Word(b, so_far[0]), last) : Word(b, so_far[0]);
      Values shares = widen_body(b, body.code, body.speculated,
                                 {width, state.first, done, &at_start, nullptr, true, body.is_trusting});
      Truth ran = take_outcome(shares);
      if (body.is_trusting) b.break_if(!ran, joined({done.resized(i32), b.truth(true)}, tail(so_far, 2)));
      Values sums = combine_reductions(b, loop, tail(so_far, 2), shares);
      b.break_if(is_one_vector ? b.truth(true) : (done == final).value(),
                 joined({used, b.truth(false)}, sums));
      return joined({after({b, so_far[0]}, so_far[1], last), b.constant(i64, width)}, sums);
    });
    state.gave_up = end[1];
    state.vectors = combine_reductions(b, loop, state.vectors, folded(tail(end, 2), total_lanes));
    return advanced(state, end[0]);
  }

  State run_rest(const State& state, Stretch stretch) {
    Truth gave_up(b, state.gave_up);
    auto one_by_one = [&] { return run_scalars(state, b.select(gave_up, state.left, stretch.length)); };
    auto masked = [&] { return run_masked(state, plan.masked_copy_speculates ? stretch.safe : state.left); };
    if (plan.masked_lanes == 0) return one_by_one();
    if (is_one_vector || (plan.max_scalar_run == 0 && !body.is_trusting)) return masked();
    Word available(b, plan.masked_copy_speculates ? stretch.safe : stretch.length);
    return choose(gave_up | (available <= plan.max_scalar_run), one_by_one, masked);
  }

  State run_some(const State& state) {
    if (plan.fast_lanes == 0) return run_rest(state, {state.left, state.left});
    if (!plan.leaves_rest && !body.is_trusting) return run_fast(state, {b, state.left});
    int least = plan.masked_copy_speculates ? plan.max_scalar_run + 1 : plan.register_lanes;
    bool rest_needs_it = plan.masked_lanes == 0 || plan.max_scalar_run != 0;
    Values found = b.branch(
        rest_needs_it ? b.truth(true) : (Word(b, state.left) >= plan.fast_lanes).value(),
        [&] {
          Stretch whole = find_stretch(b, body.code, body.speculated, state.first, state.left, least);
          return Values{whole.safe, whole.length};
        },
        [&] { return Values{b.word(0), state.left}; });
    Stretch stretch{found[0], found[1]};
    Word safe(b, stretch.safe);
    return choose((safe >= plan.fast_lanes) & !Truth(b, state.gave_up), [&] { return run_fast(state, safe); },
                  [&] { return run_rest(state, stretch); });
  }

  Builder& b;
  const Instruction& loop;
  const VectorBody& body;
  const LanePlan& plan;
  int total_lanes;
  bool is_one_vector = false;
};

}  // namespace

Values run_in_lanes(Builder& b, const Instruction& loop, const VectorBody& body, const LanePlan& plan) {
  Region& code = b.function.create(Op::if_)->body();
  code.owner->parent = b.region;
  code.yields = b.inside(code, [&] { return LaneRunner(b, loop, body, plan).run(); });
  split_vectors(b.function, code, plan.register_lanes);
  for (Instruction* each : code.body) b.insert(*each);
  return code.yields;
}

Values run_one_by_one(Builder& b, const Instruction& loop, const Region& body, bool is_trusting) {
  Value* end = ParallelLoop(loop).high(0);
  Values state = joined({ParallelLoop(loop).low(0)}, reduction_identities(b, loop));
  if (!is_trusting) return run_scalars(b, loop, body, state[0], end, tail(state, 1));
  state = b.loop(state, [&](const Values& so_far) {
    Int index(b, so_far[0]);
    b.break_if(index >= end, so_far);
    Values shares = Cloner(b).splice(body, {index});
    b.break_if(b.invert(shares.back()), so_far);
    return joined({index + 1}, combine_reductions(b, loop, tail(so_far, 1), shares));
  });
  return run_scalars(b, loop, loop.body(), state[0], end, tail(state, 1));
}

}  // namespace tic::passes
