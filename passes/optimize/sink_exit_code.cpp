#include <algorithm>
#include <set>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/effects.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// Each value that must be carried out of the loop costs a register, and a blend on every trip.
constexpr size_t instructions_per_carried_value = 8;

// A branch that runs only on the way to an exit.
struct Epilogue {
  Instruction *branch, *exit;
  Values carried;  // from which all that it uses can be computed again
};

class Sinker {
 public:
  Sinker(Rewriter& rewriter, Instruction& loop) : b(rewriter), loop(loop), body(loop.body()) {}

  bool run() {
    std::optional<Epilogue> found = find_epilogue();
    if (found) sink(*found);
    return found.has_value();
  }

 private:
  std::optional<Epilogue> find_epilogue() {
    Instruction* latest = nullptr;
    for (Instruction* instruction : body.body) {
      if (instruction->has_any(pure)) continue;
      Instruction* branch = std::exchange(latest, instruction);
      if (instruction->op != Op::break_if || branch == nullptr || branch->op != Op::if_ ||
          branch->condition() != instruction->condition() || !Branch(*branch).otherwise().body.empty())
        continue;
      Epilogue epilogue{branch, instruction, {}};
      if (only_the_exit_uses(epilogue) && !may_be_awaited(*branch) && find_carried(epilogue) &&
          count_with_callees(Branch(*branch).then()) >=
              instructions_per_carried_value * (epilogue.carried.size() + 1))
        return epilogue;
    }
    return std::nullopt;
  }

  // Other iterations may be spinning in this loop until the branch releases a lock.
  bool may_be_awaited(const Instruction& branch) const {
    Effects rest;
    for (const Instruction* each : body.body)
      if (each != &branch) rest.add(*each);
    return rest.find_conflict(Effects(branch)) != nullptr;
  }

  bool only_the_exit_uses(const Epilogue& epilogue) {
    auto is_result = [&](const Value* value) { return value->definition == epilogue.branch; };
    std::ptrdiff_t uses = 0;
    walk_uses(body, [&](const Value* use) { uses += is_result(use) ? 1 : 0; });
    return uses == std::ranges::count_if(epilogue.exit->operands, is_result);
  }

  bool find_carried(Epilogue& epilogue) {
    // Computed again, a float that decided the exit might round to the other side.
    const Instruction* test = epilogue.branch->condition()->definition;
    Values decisive = test != nullptr && test->has_any(pure) ? test->operands : Values{};
    std::set<const Value*> seen;
    for (Values waiting = free_values(*epilogue.branch); !waiting.empty();) {
      Value* value = waiting.back();
      waiting.pop_back();
      if (!body.defines(*value) || value == epilogue.branch->condition() || !seen.insert(value).second)
        continue;
      bool is_decisive = value->type.is_float() && std::ranges::count(decisive, value) != 0;
      if (value->definition != nullptr && value->definition->has_any(pure) && !is_decisive)
        waiting = joined(waiting, value->definition->operands);
      else
        epilogue.carried.push_back(value);
    }
    return std::ranges::none_of(epilogue.carried, [](const Value* value) { return value->type.is_ref(); });
  }

  void sink(const Epilogue& epilogue) {
    Instruction &branch = *epilogue.branch, &exit = *epilogue.exit;
    Values given = exit.values(), extra = joined({b.truth(true)}, epilogue.carried);
    for (Instruction* each : exits_of(loop))
      for (Value* value : extra) each->operands.push_back(each == &exit ? value : b.constant(value->type, 0));
    for (Value*& operand : exit.operands)
      if (operand->definition == &branch) operand = b.constant(operand->type, 0);
    std::erase(body.body, &branch);

    Values old = std::exchange(loop.results, {}), plain, arrived;
    for (const Value* result : old) plain.push_back(b.function.add_result(loop, result->type));
    for (const Value* value : extra) arrived.push_back(b.function.add_result(loop, value->type));
    b.insert(loop);
    auto finish = [&] {
      Cloner cloner(b);
      cloner.bind(epilogue.carried, tail(arrived, 1));
      cloner.bind(branch.condition(), b.truth(true));
      for (Value* used : free_values(branch)) recompute(cloner, body, used);
      cloner.bind(branch.results, cloner.splice(Branch(branch).then(), {}));
      Values results = plain;
      for (size_t k = 0; k < given.size(); ++k)
        if (given[k]->definition == &branch) results[k] = cloner(given[k]);
      return results;
    };
    Values results = b.branch(arrived[0], finish, [&] { return plain; });
    for (size_t k = 0; k < old.size(); ++k) b.replace(old[k], results[k]);
  }

  Rewriter& b;
  Instruction& loop;
  Region& body;
};

}  // namespace

bool sink_exit_code(Function& function) {
  return expand_each(function, [](Rewriter& rewriter, Instruction& loop) {
    return loop.op == Op::loop && loop.enclosing(Op::parallel_for) != nullptr && Sinker(rewriter, loop).run();
  });
}

}  // namespace tic::passes
