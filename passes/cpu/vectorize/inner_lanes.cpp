#include "passes/cpu/vectorize/inner_lanes.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/accumulation.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"
#include "passes/cpu/vectorize/latency.h"
#include "passes/cpu/vectorize/trusting_body.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_body = 400;

// Whether trips that run together, in lanes, never touch one scalar of which one of them writes.
bool are_trips_apart(const Instruction& loop, Value* counter) {
  std::map<StorageKey, std::vector<const Instruction*>> accesses;
  bool are_plain = true;
  walk(loop.body(), [&](const Instruction& each) {
    if (each.op == Op::read || each.op == Op::write)
      accesses[storage_key(Access(each).storage())].push_back(&each);
    else
      are_plain &=
          only_computes(each) || each.op == Op::if_ || each.op == Op::break_if || each.op == Op::fail;
  });
  auto are_apart = [&](const Instruction* write, const Instruction* other) {
    auto parts = affine_of(write->index()).split(counter);
    std::optional<int64_t> shift = constant_difference(other->index(), write->index());
    auto is_fixed = [&](const Value* value) { return is_invariant(*value, loop.body()); };
    if (!parts || !parts->first.is_constant() || parts->first.is(0) || !parts->second.all_values(is_fixed) ||
        !shift || Access(*other).type().bytes() != Access(*write).type().bytes())
      return false;
    Wide step = magnitude(parts->first.constant) * Access(*write).type().bytes();
    Wide gap = magnitude(Wide{*shift} * Access(*write).type().bytes() + other->offset() - write->offset());
    return gap == 0 || gap % step != 0 || gap >= step * max_lanes_in_flight;
  };
  for (const auto& [storage, all] : accesses)
    for (const Instruction* write : all)
      if (write->op == Op::write)
        are_plain &=
            std::ranges::all_of(all, [&](const Instruction* other) { return are_apart(write, other); });
  return are_plain;
}

// A loop that counts up by one, and carries nothing else but totals.
struct Candidate {
  Limit limit;
  std::vector<size_t> totals;  // positions among the carried values
  Immediates combiners;
};

std::optional<Candidate> as_candidate(const Instruction& loop) {
  std::optional<Limit> limit = count_with_callees(loop.body()) <= max_body ? as_counted(loop) : std::nullopt;
  if (!limit || limit->step != 1 || limit->offset != 0 || limit->bound->type != i32 || limit->is_unsigned ||
      limit->stop == Limit::Stop::exactly_at)
    return std::nullopt;
  const auto& code = loop.body().body;
  auto is_pure = [](const Instruction* each) { return each->has_any(pure); };
  auto is_carried = [&](const Value* value) { return value->argument_of == &loop.body(); };
  if (!std::all_of(code.begin(), std::ranges::find(code, limit->exit), is_pure) ||
      !std::ranges::all_of(limit->exit->values(), is_carried) || !are_trips_apart(loop, limit->counter.value))
    return std::nullopt;
  Candidate found{*limit, {}, {}};
  for (size_t k = 0; k < loop.operands.size(); ++k) {
    if (k == limit->counter.position) continue;
    std::optional<Op> combiner = accumulating_op(loop, k);
    if (!combiner) return std::nullopt;
    found.totals.push_back(k);
    found.combiners.push_back(static_cast<int64_t>(*combiner));
  }
  return found;
}

class Converter : public Rewriter {
 public:
  using Rewriter::Rewriter;

  void convert(Region& body) { rewrite(body); }

 private:
  void visit(Instruction& instruction) override {
    std::optional<Candidate> candidate =
        instruction.op == Op::loop ? as_candidate(instruction) : std::nullopt;
    if (!candidate) return keep(instruction);
    const Limit& limit = candidate->limit;
    Loop loop(instruction);
    Cloner outside(*this);
    Int end(*this, recompute(outside, loop.body(), limit.bound));
    if (limit.stop == Limit::Stop::past) end = min(end, INT32_MAX - 1) + 1;
    Instruction& lanes = emit(Op::parallel_for, {limit.counter.first, end}, candidate->combiners);
    inside(lanes.body(), [&] { build_body(lanes, instruction, *candidate); });
    Values last = loop.initial();
    last[limit.counter.position] = max(end, limit.counter.first);
    for (size_t k = 0; k < candidate->totals.size(); ++k) {
      Value*& total = last[candidate->totals[k]];
      total = apply(ParallelLoop(lanes).combiner(k), total, function.add_result(lanes, total->type));
    }
    Values results = limit.exit->values();
    for (Value*& result : results) result = last[carried_position(result)];
    replace(instruction, results);
  }

  void build_body(Instruction& lanes, const Instruction& serial, const Candidate& candidate) {
    Loop loop(serial);
    Cloner copy(*this);
    copy.bind(candidate.limit.counter.value, function.add_argument(lanes.body(), i32));
    for (size_t k = 0; k < candidate.totals.size(); ++k) {
      const Value* total = loop.carried()[candidate.totals[k]];
      copy.bind(total, identity(ParallelLoop(lanes).combiner(k), total->type));
    }
    for (const Instruction* each : loop.body().body)
      if (each != candidate.limit.exit) copy.clone(*each);
    for (size_t position : candidate.totals) lanes.body().yields.push_back(copy(loop.next()[position]));
  }
};

}  // namespace

const Region* build_body_with_inner_lanes(Function& function, const Instruction& loop) {
  if (std::ranges::none_of(find_all(loop.body(), Op::loop),
                           [](const Instruction* inner) { return as_candidate(*inner).has_value(); }))
    return nullptr;
  Builder b(function);
  Instruction& copy =
      b.inside(function.create(Op::if_)->body(), [&]() -> Instruction& { return Cloner(b).clone(loop); });
  Converter(function).convert(copy.body());
  drop_unused(copy.body());
  return &copy.body();
}

}  // namespace tic::passes
