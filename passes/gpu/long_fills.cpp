#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/trip_counts.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t min_total_trips = 2048, trips_together = 16;
constexpr size_t max_body = 16;

// The end of a loop that counts up by one to a constant, carries nothing else, and has a short plain body.
const Value* end_of_fill(const Instruction& loop) {
  const Region& body = loop.regions[0];
  if (loop.operands.size() != 1 || !loop.results.empty() || body.body.size() > max_body) return nullptr;
  auto is_plain = [](const Instruction* each) {
    return each->has_any(pure) || each->op == Op::read || each->op == Op::write;
  };
  auto exit =
      std::ranges::find_if_not(body.body, [](const Instruction* each) { return each->has_any(pure); });
  if (exit == body.body.end() || (*exit)->op != Op::break_if ||
      !std::all_of(exit + 1, body.body.end(), is_plain))
    return nullptr;
  const Instruction *test = (*exit)->operands[0]->made_by(Op::sle), *step = body.yields[0]->made_by(Op::add);
  const Value* counter = body.arguments[0];
  bool counts = test != nullptr && test->operands[0]->is_constant() && test->operands[1] == counter &&
                step != nullptr && step->operands[0] == counter && step->operands[1]->is(1);
  return counts && counter->type == i32 ? test->operands[0] : nullptr;
}

// An array of several axes has a loop for each.
int64_t with_outer_trips(Builder& b, const Instruction& loop, int64_t trips) {
  const Instruction* outer = loop.parent->owner;
  for (; outer != nullptr && outer->op == Op::loop && trips < min_total_trips; outer = outer->parent->owner)
    if (const Value* entries = TripCounts(b).most_entries(*outer)) trips *= entries->signed_bits();
  return trips;
}

}  // namespace

bool unroll_long_fills(Function& function) {
  return expand_each(function, [](Rewriter& b, Instruction& loop) {
    const Value* end = loop.op == Op::loop ? end_of_fill(loop) : nullptr;
    if (end == nullptr || !loop.operands[0]->is_constant()) return false;
    int64_t trips = end->signed_bits() - loop.operands[0]->signed_bits();
    if (trips < trips_together || with_outer_trips(b, loop, trips) < min_total_trips) return false;
    Value* rest = b.word(end->signed_bits() - trips % trips_together);
    b.loop(loop.operands, [&](Values counter) {
      b.break_if(b.apply(Op::sle, rest, counter[0]));
      for (int64_t trip = 0; trip < trips_together; ++trip) {
        Cloner cloner(b);
        cloner.bind(loop.regions[0].arguments, counter);
        for (const Instruction* instruction : loop.regions[0].body)
          if (instruction->op != Op::break_if) cloner.clone(*instruction);
        counter = cloner(loop.regions[0].yields);
      }
      return counter;
    });
    loop.operands[0] = rest;
    if (rest != end) b.insert(loop);
    return true;
  });
}

}  // namespace tic::passes
