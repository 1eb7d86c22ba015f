#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/ranges.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_entries = 128, max_unrolled = 6000;

using Truths = std::unordered_map<const Value*, bool>;

// Runs a loop on sums of the values outside it.
class Rehearsal {
 public:
  Rehearsal(const Instruction& loop, Facts& facts) : loop(loop), body(loop.body()), facts(facts) {}

  // The conditions that are decided in each entry of the body. Nothing unless every exit is.
  std::optional<std::vector<Truths>> run(size_t most) {
    std::vector<Truths> entries;
    while (entries.size() < most) {
      enter(entries.empty() ? loop.operands : body.yields);
      for (const Instruction* each : body.body) {
        if (each->has_any(pure)) step(*each);
        if (each->op != Op::break_if) continue;
        std::optional<bool> leaves = truth_of(each->condition());
        if (!leaves) return std::nullopt;
        if (*leaves) return entries.push_back(truths), entries;
      }
      entries.push_back(truths);
    }
    return std::nullopt;
  }

 private:
  void enter(const Values& from) {
    std::unordered_map<const Value*, Affine> carried;
    for (size_t k = 0; k < from.size(); ++k)
      if (std::optional<Affine> sum = sum_of(from[k])) carried[body.arguments[k]] = *sum;
    sums = std::move(carried);
    truths.clear();
  }

  std::optional<Affine> sum_of(Value* value) {
    if (value->type != i32) return std::nullopt;
    if (!body.defines(*value)) return facts.exact(value);
    return sums.contains(value) ? std::optional(sums[value]) : std::nullopt;
  }

  std::optional<bool> truth_of(const Value* value) {
    if (value->is_constant()) return !value->is(0);
    return truths.contains(value) ? std::optional(truths[value]) : std::nullopt;
  }

  std::optional<uint64_t> decide(const Instruction& each) {
    if (each.operands.size() != 2) return std::nullopt;
    if (each.left()->type.is_bool()) {
      const std::optional<bool> a = truth_of(each.left()), b = truth_of(each.right());
      return a && b ? evaluate(each.op, boolean, boolean, *a ? 1 : 0, *b ? 1 : 0) : std::nullopt;
    }
    const std::optional<Affine> a = sum_of(each.left()), b = sum_of(each.right());
    const Range plain{each.has_any(is_signed | commutative) ? INT32_MIN : 0, INT32_MAX};
    if (!each.has_any(compares) || !a || !b || !(*a - *b).is_constant() || !facts.proves_within(*a, plain) ||
        !facts.proves_within(*b, plain))
      return std::nullopt;
    const Wide gap = (*a - *b).constant;
    return evaluate(each.op, i32, boolean, gap > 0 ? 1 : 0, gap < 0 ? 1 : 0);
  }

  std::optional<Affine> compute(const Instruction& each) {
    if (each.op == Op::select || (each.op == Op::zext && each.operand()->type.is_bool())) {
      const std::optional<bool> holds = truth_of(each.operands[0]);
      if (!holds) return std::nullopt;
      return each.op == Op::zext ? Affine(*holds ? 1 : 0) : sum_of(*holds ? each.if_true() : each.if_false());
    }
    if (each.op != Op::add && each.op != Op::sub) return std::nullopt;
    const std::optional<Affine> a = sum_of(each.left()), b = sum_of(each.right());
    return a && b ? std::optional(each.op == Op::add ? *a + *b : *a - *b) : std::nullopt;
  }

  void step(const Instruction& each) {
    if (each.result()->type.is_bool()) {
      if (std::optional<uint64_t> truth = decide(each)) truths[each.result()] = *truth != 0;
    } else if (each.result()->type == i32) {
      if (std::optional<Affine> sum = compute(each)) sums[each.result()] = *sum;
    }
  }

  const Instruction& loop;
  const Region& body;
  Facts& facts;
  std::unordered_map<const Value*, Affine> sums;
  Truths truths;
};

Values write_out(Builder& b, const Instruction& loop, const std::vector<Truths>& entries) {
  Cloner copy(b);
  copy.bind(loop.body().arguments, loop.operands);
  for (const Truths& truths : entries) {
    for (const Instruction* each : loop.body().body) {
      if (each->op == Op::break_if) {
        if (!copy(each->condition())->is(0)) return copy(each->values());
      } else if (each->has_any(pure) && truths.contains(each->result())) {
        copy.bind(each->result(), b.truth(truths.at(each->result())));
      } else {
        copy.clone(*each);
      }
    }
    copy.bind(loop.body().arguments, copy(loop.body().yields));
  }
  throw std::logic_error("a loop did not end as it did in its rehearsal");
}

}  // namespace

bool unroll_windows(Function& function, const Instruction& around) {
  for (std::vector<Instruction*> loops; !(loops = find_all(around.body(), Op::loop)).empty();) {
    const Instruction& loop = *loops[0];
    const size_t length = count_instructions(around.body());
    const size_t room = length < max_unrolled ? (max_unrolled - length) / count_instructions(loop.body()) : 0;
    Ranges ranges;
    const auto entries = Rehearsal(loop, ranges.at(loop)).run(std::min(room, max_entries));
    if (!entries) return false;
    expand_each(function, [&](Rewriter& b, const Instruction& each) {
      if (&each == &loop) b.replace(loop, write_out(b, loop, *entries));
      return &each == &loop;
    });
  }
  return true;
}

}  // namespace tic::passes
