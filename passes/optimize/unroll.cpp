#include <algorithm>
#include <unordered_map>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_trips = 32;
// Instructions after unrolling.
constexpr size_t plain_budget = 128, indexing_budget = 8192;
// Unrolling only makes code faster, so it ends before it could take a kernel past the limit on size.
constexpr size_t max_function_values = 250'000;

// Runs the loop on the values that are constant. Returns how often its body is entered before an exit is
// certain to be taken, if that happens within `limit` entries.
std::optional<size_t> count_entries(const Instruction& loop, size_t limit) {
  const Region& body = loop.regions[0];
  std::unordered_map<const Value*, uint64_t> known;
  auto value_of = [&](const Value* value) -> std::optional<uint64_t> {
    if (value->is_constant()) return value->bits;
    auto found = known.find(value);
    return found == known.end() ? std::nullopt : std::optional(found->second);
  };
  for (size_t entry = 1; entry <= limit; ++entry) {
    std::unordered_map<const Value*, uint64_t> arguments;
    for (size_t k = 0; k < body.arguments.size(); ++k)
      if (auto bits = value_of((entry == 1 ? loop.operands : body.yields)[k]))
        arguments[body.arguments[k]] = *bits;
    known = std::move(arguments);
    for (const Instruction* instruction : body.body) {
      const Values& operands = instruction->operands;
      std::optional<uint64_t> first = operands.empty() ? std::nullopt : value_of(operands[0]), result;
      if (!first) continue;
      if (instruction->op == Op::break_if && *first != 0) return entry;
      if (instruction->op == Op::select)
        result = value_of(operands[*first != 0 ? 1 : 2]);
      else if (auto last = value_of(operands.back()); last && instruction->has_any(pure))
        result = evaluate(instruction->op, operands[0]->type, instruction->result()->type, *first, *last);
      if (result) known[instruction->result()] = *result;
    }
  }
  return std::nullopt;
}

bool chooses_places(const Region& body) {
  bool found = false;
  walk(body, [&](const Instruction& instruction) {
    if (instruction.op == Op::index) found |= body.defines(*instruction.operands[1]);
    if (instruction.op == Op::select && instruction.result()->type.is_ref())
      found |= body.defines(*instruction.operands[0]);
  });
  return found;
}

class Unroller {
 public:
  Unroller(Builder& builder, const Region& body) : builder(builder), body(body), cloner(builder) {}

  // Copies the body from instruction `next` on. Each exit becomes a branch around all that follows it, for
  // `fold` to decide; the end of the last entry is never reached.
  Values copy(size_t next, size_t entries, const Values& results) {
    for (;; ++next) {
      if (next == body.body.size()) {
        if (--entries == 0) return results;
        cloner.bind(body.arguments, cloner(body.yields));
        next = 0;
      }
      const Instruction& instruction = *body.body[next];
      if (instruction.op != Op::break_if) {
        cloner.clone(instruction);
        continue;
      }
      Values leaving = cloner(tail(instruction.operands, 1));
      return builder.branch(
          cloner(instruction.operands[0]), [&] { return leaving; },
          [&] { return copy(next + 1, entries, leaving); });
    }
  }

  Builder& builder;
  const Region& body;
  Cloner cloner;
};

}  // namespace

bool unroll_loops(Function& function) {
  std::vector<Instruction*> unrolled;
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    if (loop.op != Op::loop || function.value_count() > max_function_values) return false;
    const Region& body = loop.regions[0];
    // A loop around one that was just unrolled waits until that has been folded.
    if (!unrolled.empty() && body.contains(*unrolled.back())) return false;
    if (body.body.empty() || contains_op(body, Op::parallel_for)) return false;
    size_t trips = (chooses_places(body) ? indexing_budget : plain_budget) / count_instructions(body);
    std::optional<size_t> entries = count_entries(loop, std::min(trips, max_trips) + 1);
    if (!entries) return false;
    Unroller unroller(rewriter, body);
    unroller.cloner.bind(body.arguments, loop.operands);
    rewriter.replace(loop, unroller.copy(0, *entries, {}));
    unrolled.push_back(&loop);
    return true;
  });
}

}  // namespace tic::passes
